"""A race that goes on from today's standings, typed or in a file, and a start among the favourites."""

import datetime

import pytest

import peloton
from peloton import Field, InputError, Race, Scenario, Tour

NAMES = [rider.name for rider in Field.load(riders=8).riders]
TWO_STAGES = '[[stages]]\ncourse = "flat"\nlast_km = 3\n[[stages]]\ncourse = "flat"\nlast_km = 3\n'


@pytest.fixture
def write(tmp_path):
    def written(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return written


def test_a_tour_goes_on_from_typed_standings(write):
    text = (
        "riders = 16\nfirst_stage = 20\nyoung = [12, 13]\npoints = {14 = 400}\nmountain_points = {15 = 9}\n"
    )
    text += '[standings]\n"#3" = 0\n13 = "2:00"\nMorlach = "DNF"\nothers = "10:00"\n' + TWO_STAGES
    tour = Tour.load(write("tour.toml", text))
    result = peloton.tour(tour)
    first, last = (day.scenario for day in result.results)
    assert (first.stage, first.stages, last.stage, first.points, first.standings[13]) == (
        20,
        21,
        21,
        {14: 400},
        120,
    )
    assert last.points[14] >= 400
    assert result.standings["bib"].iloc[[0, 1, -1]].tolist() == [3, 13, 1]
    assert (result.standings["status"].iloc[-1], result.stages["starters"][0]) == ("out", 15)
    odds = peloton.tour_odds(tour, runs=1, points={1: 7}).riders.set_index("bib")
    jerseys = [odds[f"{jersey}_probability"].idxmax() for jersey in ("win", "young", "points", "mountains")]
    assert jerseys == [3, 13, 14, 15]
    assert (odds["finish_probability"][1], odds["expected_points"].sum()) == (0, 14)


def test_a_jersey_that_starts_from_nothing_is_told(write):
    text = 'riders = 8\nfirst_stage = 20\npoints = {4 = 90}\nstandings = {"#3" = 0}\n' + TWO_STAGES
    (note,) = Tour.load(write("tour.toml", text)).notes
    assert "gives no `mountain_points`" in note


def test_one_date_gives_every_stage_its_own(write):
    text = (
        "riders = 8\n"
        + TWO_STAGES
        + 'start = 2026-07-14\n[[stages]]\ncourse = "flat"\nrest_day_before = true\n'
    )
    days = Tour.load(write("tour.toml", text)).days
    assert [day.date for day in days.values()] == [datetime.date(2026, 7, day) for day in (13, 14, 16)]
    assert [(day.stage, day.stages) for day in days.values()] == [(1, 3), (2, 3), (3, 3)]


def test_standings_are_read_as_a_results_site_gives_them(write):
    surname_first = [" ".join([name.split()[-1].upper(), *name.split()[:-1]]) for name in NAMES]
    times = ["50:10:00", "0:42", ",,", "1:02:00", "1:03:00"]
    rows = [
        f'{at};{name};"{time}"' for at, (name, time) in enumerate(zip(surname_first, times, strict=False), 1)
    ]
    gc = write("gc.csv", "\n".join(["Rnk;Rider;Time", *rows, f"DNF;{NAMES[5]};", "6;Someone Else;2:00:00"]))
    scenario = Scenario.load("flat", riders=8, standings=gc)
    assert scenario.standings == {1: 0, 2: 42, 3: 42, 4: 3720, 5: 3780}
    assert [rider.bib for rider in scenario.field.riders] == [1, 2, 3, 4, 5]
    assert "Someone Else" in " ".join(scenario.notes)
    assert "out of the race" in " ".join(scenario.notes)


def test_those_missing_from_a_top_three_still_start(write):
    write("gc.csv", f"name,gap\n{NAMES[2]}-West,0\n{NAMES[0]},+0:30\n")
    scenario = Scenario.load(write("day.toml", 'course = "flat"\nriders = 8\nstandings = "gc.csv"'))
    assert (scenario.standings, len(scenario.field.riders)) == ({3: 0, 1: 30}, 8)
    assert f"to be {NAMES[2]}" in " ".join(scenario.notes)


def test_the_stages_so_far_are_added_up(write):
    sheets = {1: ["1,0", "2,10", "3,20", "4,30"], 2: ["3,50", "1,0", "2,5", "DNF,"]}
    rows = [
        f"Tour,{stage},2026-07-0{stage},{name},{placing}"
        for stage, sheet in sheets.items()
        for name, placing in zip(NAMES, sheet, strict=False)
    ]
    results = write("results.csv", "\n".join(["race,stage,date,name,rank,gap_s", *rows]))
    tour = Tour.load(write("tour.toml", "riders = 4\n" + TWO_STAGES), standings=results)
    assert (tour.standings, tour.out, tour.first_stage) == ({1: 40, 2: 0, 3: 15}, {4}, 3)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"name,gap\n{NAMES[0]}x,0\n{NAMES[1]},5", f"{NAMES[0]}x for {NAMES[0]}; spell them"),
        (f"rank,name\n1,{NAMES[0]}\n2,{NAMES[1]}", "his time or his gap"),
        ("name,gap\nAda,0", "none of the riders"),
        (
            f"race,date,rank,name,gap_s\nA,2025-01-01,1,{NAMES[0]},0\nB,2026-01-01,1,{NAMES[0]},0",
            "just this race",
        ),
    ],
)
def test_standings_that_could_be_misread_are_refused(write, text, cause):
    with pytest.raises(InputError, match=cause):
        Scenario.load("flat", riders=8, standings=write("gc.csv", text))


def test_orders_about_a_rider_who_is_out_are_dropped(write):
    text = 'course = "flat"\nriders = 16\n[standings]\n11 = 0\nMorlach = "out"\n'
    text += '[[teams]]\nname = "Borealis"\norders = ["mark Morlach", "attack at km 9"]'
    assert [order.task for order in Scenario.load(write("day.toml", text)).orders] == ["attack"]


def test_the_favourites_who_are_left_race_for_the_win_whoever_they_are(write):
    text = 'course = "mountain"\nriders = 40\nmishaps = false\n[situation]\nkm_to_go = 5\n'
    race = Race(Scenario.load(write("day.toml", text + 'favourites = [1, 12, 22]\nothers_behind = "7:00"')))
    race.advance(race.time_s + 30)
    riders = race.state.riders
    assert sorted(riders["bib"][riders["in_the_bunch"]]) == [1, 12, 22]
    sheet = race.run().results
    assert (sorted(sheet["bib"][:3]), sheet["in_break"].any()) == ([1, 12, 22], False)


@pytest.mark.parametrize(
    ("one_day", "course", "noted"), [(True, "flat", True), (False, "flat", False), (True, "classic", False)]
)
def test_a_one_day_race_with_no_surfaces_says_how_to_mark_them(one_day, course, noted):
    notes = Scenario.load(course, riders=8, one_day=one_day).notes
    assert any("[[sectors]]" in note for note in notes) == noted
