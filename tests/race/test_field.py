from collections import Counter

import pytest

from peloton import Field, InputError, Race, Scenario


def start_list(tmp_path, text):
    (tmp_path / "riders.csv").write_text(text, encoding="utf-8")
    return Field.load(tmp_path / "riders.csv")


@pytest.mark.parametrize(("level", "cp_wpkg"), [("worldtour", 5.9), ("women", 4.7), ("club", 3.5)])
def test_a_bundled_field_has_its_level_and_survives_a_file(tmp_path, level, cp_wpkg):
    field = Field.load(level)
    field.save(tmp_path / "field.csv")
    assert Field.load(tmp_path / "field.csv").riders == field.riders
    assert len({rider.name for rider in field.riders}) == len(field.riders)
    mean_wpkg = sum(rider.cp_w / rider.mass_kg for rider in field.riders) / len(field.riders)
    assert mean_wpkg == pytest.approx(cp_wpkg, abs=0.2)


def test_ratings_make_the_body_and_the_guess_is_owned_up_to(tmp_path):
    field = start_list(tmp_path, "Name;Climbing;Sprinting;Time trial\nGoat;95;20;50\nBull;15;95;50\n")
    goat, bull = field.riders
    assert (goat.type, bull.type) == ("climber", "sprinter")
    assert goat.cp_w / goat.mass_kg > 1.2 * bull.cp_w / bull.mass_kg
    assert bull.peak_w > 1.4 * goat.peak_w
    assert "from ratings for Goat and Bull" in field.notes[-1]


def test_a_results_sites_words_are_understood(tmp_path):
    goat, diesel = start_list(tmp_path, "Rider,Speciality,Climber\nGoat,GC,95\nDiesel,Time trial,20\n").riders
    assert (goat.type, diesel.type) == ("allrounder", "rouleur")
    assert goat.cp_w / goat.mass_kg > 1.2 * diesel.cp_w / diesel.mass_kg


def test_names_alone_are_said_to_be_all_alike(tmp_path):
    notes = start_list(tmp_path, "name\nA\nB\nC\n").notes
    assert "nothing is known of all 3 riders" in notes[-1]
    assert "--riders 176" in notes[0]


@pytest.mark.parametrize("level", ["worldtour", "women", "elite", "club"])
def test_a_list_of_favourites_is_filled_up_with_helpers(tmp_path, level):
    text = f"bib,name,team,level,climbing\n1,A,Red,{level},95\n2,B,Red,,80\n3,C,Altura,,90\n21,D,,,90\n"
    named = start_list(tmp_path, text).riders
    riders = Field.load(tmp_path / "riders.csv", riders=100).riders
    assert riders[:4] == named
    assert len({rider.name for rider in riders}) == 100
    sizes = Counter(rider.team for rider in riders)
    assert sizes["Red"] == sizes["Altura"] == max(sizes.values()) >= 5
    climbing = sorted(rider.cp_w / rider.mass_kg for rider in riders)
    assert 0.75 < climbing[50] / (named[0].cp_w / named[0].mass_kg) < 0.9


def test_a_workbook_that_is_cut_off_is_refused(tmp_path):
    (tmp_path / "riders.xlsx").write_bytes(b"PK\x03\x04\0\0\0")
    with pytest.raises(InputError, match="is cut off"):
        Field.load(tmp_path / "riders.xlsx")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("bib,name\n7,A\n7,B\n", "line 3 .B.: bib 7 is already used on line 2"),
        ("name,mass_kg,cp_w\nA,70,4000\n", "line 2 .A.: cp_w"),
        ("name,type\nA,goalkeeper\n", "the type must be one of"),
        ("name,climbing\nA,140\n", "the climbing rating"),
    ],
)
def test_an_impossible_start_list_is_refused_by_line(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        start_list(tmp_path, text)


@pytest.mark.parametrize("riders", [1, 2, 9, 400])
def test_a_field_of_any_size_gets_home(riders):
    results = Race(Scenario.load("circuit", last_km=8, riders=riders), seed=2).run().results
    assert (results["status"] == "finished").mean() > 0.9


def test_a_time_triallist_who_climbs_is_not_taken_for_a_heavy_man(tmp_path):
    (tmp_path / "two.csv").write_text("name,climbing,time_trial\nLight,85,99\nHeavy,45,99\n")
    light, heavy = Field.load(tmp_path / "two.csv").riders
    assert light.mass_kg < 69 < 75 < heavy.mass_kg


@pytest.mark.parametrize("best", [60, 75, 100])
def test_no_invented_helper_is_a_match_for_the_named_at_what_they_do(tmp_path, best):
    rows = f"A,Red,{best},30\nB,Blue,{best - 8},30\nC,Green,10,{best}\nD,Pink,10,{best - 5}\n"
    start_list(tmp_path, "name,team,climbing,sprinting\n" + rows)
    body = Field.load(tmp_path / "riders.csv", riders=100).columns
    climbing, kick = body["cp_w"] / (body["mass_kg"] + 7), body["peak_w"] / body["cda_m2"]
    assert climbing[4:].max() < 0.97 * climbing[:2].min()
    assert kick[4:].max() < 0.85 * kick[2:4].min()
