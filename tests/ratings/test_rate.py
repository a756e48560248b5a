import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr

import peloton
from peloton.race.setup.prospects import prospects_of

NAMES = [
    f"{first} {last}"
    for first in ("Ann", "Béa", "Cat", "Dot", "Eve")
    for last in ("Koch", "Roux", "Vos", "Wu")
]
SKILLS = dict(zip(("flat", "summit"), np.random.default_rng(1).normal(0, 2, (2, len(NAMES))), strict=True))


def league(weeks=40):
    """Places drawn from known skills, with the noise that the model supposes."""
    random, sheets = np.random.default_rng(2), []
    for week, day in enumerate(pd.date_range("2025-01-05", periods=weeks, freq="W")):
        kind = ("flat", "summit")[week % 2]
        rank = pd.Series(SKILLS[kind] + random.gumbel(size=len(NAMES))).rank(ascending=False)
        sheets.append(
            pd.DataFrame({"race": "League", "date": day, "kind": kind, "rank": rank, "name": NAMES})
        )
    return pd.concat(sheets, ignore_index=True)


@pytest.fixture
def starters(tmp_path):
    def write(names=NAMES, **columns):
        pd.DataFrame({"name": names, **columns}).to_csv(tmp_path / "starters.csv", index=False)
        return tmp_path / "starters.csv"

    return write


@pytest.mark.parametrize("listed", [20, 10])
def test_known_skills_are_found_from_whole_fields_or_top_tens(starters, listed):
    riders = peloton.rate(league().query(f"rank <= {listed}"), field=starters()).riders
    assert spearmanr(riders["sprinting"], SKILLS["flat"]).statistic > 0.8
    assert spearmanr(riders["climbing"], SKILLS["summit"]).statistic > 0.8


def test_the_bodies_that_raced_the_invented_season_are_found_again():
    true, found = (
        prospects_of(peloton.Scenario.load("mountain").changed(field=field))
        for field in (peloton.Field.load(), peloton.rate("season", field="season").field)
    )
    assert spearmanr(true.climbing, found.climbing).statistic > 0.8
    assert found.climbing.argmax() in true.climbing.argsort()[-2:]
    assert found.kick.argmax() in true.kick.argsort()[-8:]


def test_nothing_from_the_day_on_is_used(starters):
    results = league()
    rated = peloton.rate(results, field=starters(), on="2025-03-02")
    earlier = peloton.rate(results[results["date"] < "2025-03-02"], field=starters(), on="2025-03-02")
    assert rated.races == 8
    assert rated.field == earlier.field


def test_the_last_results_count_most_and_form_fades(starters):
    results = league()
    last = (results["date"] > "2025-09-10") & (results["name"] == NAMES[SKILLS["summit"].argsort()[8]])
    results["rank"] = results["rank"].mask(last, 0).groupby(results["date"]).rank()
    soon, late = (
        peloton.rate(results, field=starters(), on=day).riders.iloc[SKILLS["summit"].argsort()[8]]
        for day in ("2025-10-06", "2026-06-01")
    )
    assert soon["legs_form"] > max(0.5, 2 * late["legs_form"])


def test_a_wider_gap_in_a_time_trial_says_more(starters):
    def edge(margin_s):
        gaps_s = [0, *(margin_s + 5 * np.arange(len(NAMES) - 1))]
        trial = pd.DataFrame({"rank": range(1, 21), "name": NAMES, "gap_s": gaps_s})
        skill = peloton.rate(trial.assign(date="2025-03-04", kind="itt"), field=starters()).riders[
            "time_trial"
        ]
        return skill[0] - skill[1]

    assert edge(90) > edge(1) + 0.5


def test_spellings_of_a_name_are_one_rider_and_doubts_are_told(starters):
    names = ["KOCH Ann", "A. Roux", "Ann Voss", *NAMES[3:4], "bea koch", *NAMES[5:]]
    rated = peloton.rate(league(), field=starters(names))
    assert rated.riders["races"][:5].tolist() == [40, 40, 0, 40, 40]
    said = " ".join(rated.notes)
    assert "took A. Roux to be Ann Roux" in said
    assert "Ann Voss has no results, but Ann Vos did race" in said
    assert "little is known of Ann Voss" in said


def test_a_name_that_fits_several_is_not_guessed(starters):
    rated = peloton.rate(league(), field=starters(["Koch", "Ann Wu"]))
    assert rated.riders["races"].tolist() == [0, 40]
    assert "Ann Koch, Béa Koch" in " ".join(rated.notes)


def test_each_race_draws_an_unknown_rider_more_widely(starters):
    field = peloton.rate(league(), field=starters([*NAMES, "Newly Come"])).field
    scenario = peloton.Scenario.load("flat", last_km=2).changed(field=field)
    sure = scenario.changed(form=False)
    drawn = np.log([peloton.Race(scenario, seed=seed).state.riders["w_prime_j"] for seed in range(150)]).std(
        axis=0
    )
    assert drawn == pytest.approx(
        np.hypot(1, 2) * field.measured("kick_sd_frac", 0), rel=0.25
    )  # its own draw too
    assert drawn[-1] > 1.5 * np.median(drawn)
    assert (peloton.Race(sure, seed=1).state.riders["w_prime_j"] == field.columns["w_prime_j"]).all()


def test_women_are_known_from_their_results_and_a_club_from_the_level(starters):
    def wpkg(results, **options):
        body = peloton.rate(results, field=starters(), **options).field.columns
        return np.median(body["cp_w"] / body["mass_kg"])

    assert wpkg(league(), level="club") < 4 < wpkg(league().assign(gender="women")) < 5.3 < wpkg(league())


@pytest.mark.parametrize(
    "columns",
    [
        {"sprint": [5200, 40, 300], "climber": [90, 4100, 400], "gc": [150, 3900, 300], "one_day_races": 500},
        {"charac_i_plain": 72, "charac_i_sprint": [83, 60, 68], "charac_i_mountain": [55, 82, 68]},
    ],
)
def test_points_or_a_games_ratings_do_for_results(starters, columns):
    path = starters(NAMES[:3], **columns)
    riders = peloton.rate(field=path).riders
    assert (riders["sprinting"].idxmax(), riders["climbing"].idxmax()) == (0, 1)
    with pytest.raises(peloton.InputError, match="peloton rate --field"):
        peloton.Field.load(path)


def test_what_the_start_list_gives_is_kept_and_the_file_loads_as_the_same_field(starters, tmp_path):
    path = starters(bib=range(101, 121), team="Oak", mass_kg=61.5, role=["leader"] + [""] * 19)
    field = peloton.rate(league(), field=path).field
    field.save(tmp_path / "rated.csv")
    assert peloton.Field.load(tmp_path / "rated.csv") == field
    first = field.riders[0]
    assert (first.bib, first.name, first.team, first.mass_kg, first.role) == (
        101,
        NAMES[0],
        "Oak",
        61.5,
        "leader",
    )


def test_the_command_writes_a_start_list_and_spares_its_inputs(starters, tmp_path, peloton_command):
    code, output, _ = peloton_command(f"rate season --field season -o {tmp_path / 'rated.csv'} --json")
    assert (code, len(json.loads(output)["riders"])) == (
        0,
        len(peloton.Field.load(tmp_path / "rated.csv").riders),
    )
    code, _, error = peloton_command(f"rate season --field {starters()}")
    assert code == 2
    assert "no starter" in error
    before = starters().read_bytes()
    assert peloton_command(f"rate season --field {starters()} -o {starters()}")[0] == 2
    assert (tmp_path / "starters.csv").read_bytes() == before


@pytest.mark.parametrize(
    ("columns", "level"),
    [({"climbing": 70}, "worldtour"), ({"team": "Oak Ladies"}, "women")],
)
def test_a_level_that_is_guessed_is_said(starters, columns, level):
    assert f"took the level to be {level}" in " ".join(peloton.Field.load(starters(**columns)).notes)


@pytest.mark.parametrize("skill", ["cobbles", "positioning"])
def test_skills_are_checked_as_other_ratings_are(starters, skill):
    with pytest.raises(peloton.InputError, match=f"the {skill} rating must be from 0 to 100"):
        peloton.Field.load(starters(**{skill: 140}))
    with pytest.raises(peloton.InputError, match="no rating is above 7"):
        peloton.Field.load(starters(**{skill: 7}))
