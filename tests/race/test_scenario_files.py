import datetime
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from peloton import Course, Field, InputError, Order, Race, Scenario, Weather
from peloton.course.load import bundled_courses
from peloton.formats.common.times import parse_duration_s
from peloton.formats.racing.rider_file import Athlete
from peloton.race.conditions.weather import draw_conditions
from peloton.race.orders.parse import parse_order

RIDERS = "bib,name,team,mass_kg,role\n" + "".join(
    f"{10 * team + slot},{name},{club},70,{'leader' * (slot == 1)}\n"
    for team, (club, names) in enumerate(
        {
            "Équipe Sud": ("José Núñez", "Al Ek", "Bo Ek", "Cy Ode"),
            "North": ("Di Fay", "Ed Gee", "Flo Ho"),
        }.items()
    )
    for slot, name in enumerate(names, 1)
)
PROFILE = "km,elevation\n0,100\n10,100\n12,240\n14,100\n26,100\n29,340\n30,340\n"
HEAD = 'course = "hills.csv"\nfield = "riders.csv"\n'
SOUTH = '[[teams]]\nname = "equipe sud"\n'


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scenario")
    (folder / "riders.csv").write_text(RIDERS, encoding="utf-8")
    (folder / "hills.csv").write_text(PROFILE)

    def read(text, head=HEAD, **options):
        (folder / "day.toml").write_text(head + text, encoding="utf-8")
        return Scenario.load(folder / "day.toml", **options)

    read.path = folder / "day.toml"
    return read


@pytest.fixture(scope="module")
def plain(load):
    return load("")


@pytest.mark.parametrize("name", bundled_courses("scenarios"))
def test_every_bundled_scenario_starts(name):
    race = Race(Scenario.load(name))
    race.advance(race.time_s + 60)
    assert not race.over
    assert not race.scenario.notes


def test_a_file_gives_roles_standings_and_weather_in_any_letter_case(load):
    scenario = load(
        'Start = "13h05"\n[Weather]\nwind_kmh = [18, 36]\nRAIN = 0.25\n'
        '[standings]\n"NUNEZ" = "+0:42"\n11 = 0\nothers = 01:00:00\n'
        + SOUTH
        + 'Leader = "ode"\nfree = "EK Bo"'
    )
    assert [rider.role for rider in scenario.field.riders[:5]] == [None, None, "free", "leader", "leader"]
    assert [scenario.standings[bib] for bib in (1, 11, 12)] == [42, 0, 3600]
    assert scenario.weather == Weather(wind_mps=(5, 10), rain=0.25)
    assert scenario.start_time == datetime.time(13, 5)


def test_a_rider_file_joins_in_time_to_be_given_orders(load):
    me = Athlete(name="Me Too", total_mass_kg=80, cp_w=280, w_prime_j=18_000, peak_w=900, cda_m2=0.3)
    me.save(load.path.with_name("me.toml"))
    scenario = load('guests = "me.toml"\n[[teams]]\nname = "Guests"\norders = "Me: attack at km 3"')
    assert [order.bib for order in scenario.orders] == [scenario.field.riders[-1].bib] == [14]


def test_whatever_takes_a_course_takes_a_scenario(load):
    load('name = "Sunday"\nlast_km = 20')
    course = Course.load(load.path)
    assert (course.name, course.distance_m) == ("Sunday", pytest.approx(20_000))


def test_options_override_the_file_and_orders_keep_their_places(load):
    text = (
        "[weather]\nwind_mps = 9\ntemperature_c = 5\n"
        + SOUTH
        + 'orders = ["attack at km 3", "attack at km 25"]'
    )
    scenario = load(text, last_km=10, riders=5, weather=Weather(wind_mps=0))
    assert scenario.weather == Weather(wind_mps=0, temperature_c=5)
    assert len(scenario.field.riders) == 5
    assert [order.at_m for order in scenario.orders] == [pytest.approx(5000)]
    assert "left out the orders" in scenario.notes[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[wether]", "`wether` is not known; did you mean `weather`"),
        ("[weather]\nwind_mps = [8, 3]", "the lowest and the highest"),
        ('[weather]\nwind_mps = "6@270"', "`wind_mps` must be a number"),
        ("[weather]\nwind_mps = nan", "`wind_mps` must be a number"),
        ("[weather]\nrain = 30", "chance of rain must be from 0 to 1"),
        ('[weather]\nforecast = "f.json"', "needs the time of the start"),
        ('start = "25:00"', "`start`: .* is no time of day"),
        ('start = "2026-07-32"', "`start`: .* is no time of day"),
        ('[standings]\nNunez = "0:10"', "nobody leads"),
        ("[standings]\nNunez = 2.10", "2.1 is not a time"),
        ("[standings]\nEk = 0", r"fits Al Ek \(bib 2\) and Bo Ek"),
        ("[standings]\nNunes = 0", "is not a rider of the field"),
        ('[[teams]]\nname = "Nort"', "did you mean North"),
        (SOUTH + 'leader = "Fay"', "not a rider of Équipe Sud"),
        (SOUTH + SOUTH, "two plans"),
        (SOUTH + 'director = "x.py"', "never runs code"),
        ("[situation]\nkm_to_go = 60", "km to go must be from 0.5 to 29.5"),
        ('[situation]\nkm_to_go = 9\nelapsed = "0:30"', "km/h; write it as h:mm:ss"),
        ("[situation]\nkm_to_go = 9\ngroups = [{riders = [1]}]", "either its `lead`"),
        ('[situation]\nkm_to_go = 9\ngroups = [{riders = [1, 1], lead = "1:00"}]', "in two groups"),
        ('[situation]\nkm_to_go = 29\ngroups = [{riders = [1], lead = "9:00"}]', "cannot open"),
        ('one_day = true\n[standings]\nOde = "0:00"', "one-day race has no standings"),
        ("time_trial = true\n[situation]\nkm_to_go = 9", "time trial cannot start from"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(load, text, cause):
    with pytest.raises(InputError, match=rf"day\.toml: .*{cause}"):
        load(text)


def test_a_scenario_cannot_be_its_own_course(load):
    with pytest.raises(InputError, match="is a scenario"):
        load("", head='course = "day.toml"')


@pytest.mark.parametrize(
    ("text", "bibs", "task", "terms"),
    [
        ("attack at km 14,2", [1], "attack", {"at_m": 14_200}),
        ("Al Ek, 4: Attack with 1,500 m to go.", [2, 4], "attack", {"at_m": 28_500}),
        ("attack after 20:00 at 700 W for 30 s", [1], "attack", {"at_s": 1200, "power_w": 700, "for_s": 30}),
        (
            "chase when the gap passes 4:00",
            [2, 3, 4],
            "chase",
            {"at_gap_s": 240, "until_gap_s": 5, "until_m": 29e3},
        ),
        ("Ode: pull from km 3 for 2 km", [4], "set_tempo", {"at_m": 3000, "until_m": 5000}),
        ("team: sit in until 5 km to go", [1, 2, 3, 4], "sit_in", {"until_m": 25_000}),
    ],
)
def test_an_order_is_read_as_it_is_said(plain, text, bibs, task, terms):
    orders = parse_order(text, "Équipe Sud", plain.field, plain.course)
    assert [vars(order) for order in orders] == [
        pytest.approx(vars(Order(bib, task, **terms))) for bib in bibs
    ]


def test_an_order_finds_its_climb(plain):
    first, last = plain.course.climbs
    texts = ("ride the last climb at 6 W/kg", "attack 500 m from the top of climb 1")
    (ride,), (attack,) = (parse_order(text, "North", plain.field, plain.course) for text in texts)
    assert ride == Order(11, "pace_climb", at_m=last.start_m, until_m=last.end_m, power_w=420)
    assert attack.at_m == first.end_m - 500


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("atack at km 3", "must start with a task"),
        ("attack at km 142", "kilometre must be from 0 to 30"),
        ("attack at 12 km", "'at 12 km' is not understood"),
        ("attack at km 3 if it rains", "'if it rains' is not understood"),
        ("attack at km 3 on the last climb", "twice when to start"),
        ("attack on the Mur", "no climb 'mur'"),
        ("chase from km 9 until km 4", "ends before it starts"),
        ("ride the last climb at 400 W/kg", "from 1 to 25 W/kg"),
        ("sprinter: sprint", "has no sprinter"),
    ],
)
def test_an_order_that_is_not_clear_is_refused(plain, text, cause):
    with pytest.raises(InputError, match=f"the order .* of North: .*{cause}"):
        parse_order(text, "North", plain.field, plain.course)


WORDS = (
    "attack|ride|chase|at|km|3|0|4:00|for|until|to go|m|W|W/kg|the|last climb|:|,|Fay|the gap passes|when|min"
)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.sampled_from(["attack", "chase", "Fay: ride"]), st.lists(st.sampled_from(WORDS.split("|")), max_size=7)
)
def test_any_sentence_is_an_order_or_a_clear_refusal(plain, verb, words):
    try:
        orders = parse_order(" ".join([verb, *words]), "North", plain.field, plain.course)
    except InputError:
        return
    assert {order.bib for order in orders} <= {11, 12, 13}


@pytest.mark.parametrize("written", ["2:10", "+ 2:10", "0:02:10", "2'10\"", "2'10", "2 min 10 s", "130", 130])
def test_a_gap_may_be_written_in_many_ways(written):
    assert parse_duration_s(written) == 130


def test_a_whole_name_wins_over_a_longer_one(plain):
    riders = [
        replace(rider, name=name)
        for rider, name in zip(plain.field.riders, ("Jo Li", "Jo Li Wu"), strict=False)
    ]
    assert Field(riders).find_rider("li jo").bib == 1


def test_an_ordered_power_is_ridden(load):
    scenario = load(SOUTH + 'orders = ["ride the last climb at 5.5 W/kg"]\n[situation]\nkm_to_go = 6')
    race = Race(replace(scenario, legs=dict.fromkeys((2, 3, 4, 11, 12, 13), 0.8)), record=True)
    race.run()
    steps = race.telemetry().query("bib == 1 and 26_300 < distance_m < 28_800")
    assert steps["power_w"].mean() == pytest.approx(5.5 * 70, rel=0.02)


def test_ranges_are_drawn_evenly_and_directions_run_clockwise_through_north():
    weather = Weather(wind_mps=(2, 6), wind_from_deg=(350, 20), rain=0.3)
    days = [draw_conditions(weather, seed, 0) for seed in range(300)]
    assert np.quantile([day.wind_mps for day in days], [0, 0.5, 1]) == pytest.approx([2, 4, 6], abs=0.3)
    assert {day.wind_from_deg for day in days} == {*range(350, 360), *range(21)}
    assert np.mean([day.rain for day in days]) == pytest.approx(0.3, abs=0.08)


def test_a_race_joined_midway_has_its_gaps_and_tired_legs(load):
    groups = 'groups = [{riders = [2, "Gee"], lead = "2:10"}, {riders = [4], behind = 40}]'
    race = Race(load(f'[situation]\nkm_to_go = 12\nelapsed = "25:00"\n{groups}'), record=True)
    assert race.time_s == 1500
    assert (race.state.riders["work_j"] > 1500 * 150).all()
    result = race.run()
    steps = race.telemetry()
    passed_s = steps[steps["distance_m"] > 18_050].groupby("bib")["time_s"].min()
    assert steps["distance_m"][steps["time_s"] == 1501].max() == pytest.approx(18_000, abs=20)
    assert passed_s[[1, 3, 11]].min() - passed_s[[2, 12]].min() == pytest.approx(130, abs=25)
    assert passed_s[4] > passed_s[1] + 5  # he has been chasing for two minutes
    assert result.events["time_s"].min() >= 1500


def test_an_order_for_road_that_is_behind_the_race_is_left_out(load):
    scenario = load(SOUTH + 'orders = ["attack at km 3", "attack at km 25"]\n[situation]\nkm_to_go = 12')
    assert [order.at_m for order in scenario.orders] == [25_000]
    assert "left out the orders" in scenario.notes[0]


def test_the_leader_of_the_standings_has_his_team_defend():
    scenario = Scenario.load("flat", last_km=5, riders=48)
    for bib in (11, 41):
        race = Race(replace(scenario, standings={bib: 0, 1: 90}))
        team = race.state.riders["team"][race.state.riders["bib"] == bib].item()
        assert np.flatnonzero(race.model.teams["defends"]).tolist() == [team]
