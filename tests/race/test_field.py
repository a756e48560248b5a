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
