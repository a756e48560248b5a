"""What a fan or a club expects of a start list with few numbers in it."""

import pytest

from peloton import Field, InputError, Scenario, Weather, batch

STARS = """name,team,climbing,sprinting,time_trial
Ada Peak,Summit,97,60,90
Bo Quick,Summit,15,98,40
Cy Steep,Ridge,88,35,80
Di Fast,Rapido,20,96,50
Ed Both,Ridge,62,85,88
"""


@pytest.fixture
def typed(tmp_path):
    def write(text):
        (path := tmp_path / "list.csv").write_text(text)
        return path

    return write


def test_sprinters_who_cannot_climb_still_win_sprints(typed):
    calm = Weather(wind_mps=0, rain=False)
    scenario = Scenario.load("flat", last_km=25, field=typed(STARS), riders=96, weather=calm)
    winners = batch(scenario, runs=40).query("rank == 1")["name"]
    assert winners.isin(["Bo Quick", "Di Fast"]).mean() > 0.35
    assert winners.isin(["Bo Quick", "Di Fast", "Ed Both"]).mean() > 0.75


def test_no_invented_helper_climbs_with_the_favourites(typed):
    field = Field.load(typed(STARS), riders=176)
    best = sorted(field.riders, key=lambda rider: -rider.cp_w / (rider.mass_kg + 7))
    assert len(best) == 176
    assert {rider.name for rider in best[:2]} == {"Ada Peak", "Cy Steep"}


def test_marks_out_of_ten_are_refused(typed):
    with pytest.raises(InputError, match="no rating is above 10"):
        Field.load(typed("name,climbing,sprinting\nAda,10,6\nBo,2,9.5\n"))


def test_club_riders_get_club_helpers(typed):
    field = Field.load(typed("name,weight,ftp\nAda,70,250\nBo,78,265\n"), riders=30)
    assert max(rider.cp_w / rider.mass_kg for rider in field.riders) < 4.2
    assert any("level to be club" in note for note in field.notes)


def test_a_team_is_one_in_any_letter_case_and_a_rider_with_none_is_noted(typed):
    field = Field.load(typed("name,team\nAda,Summit\nBo,SUMMIT\nCy,\n"))
    assert [rider.team for rider in field.riders] == ["Summit", "Summit", ""]
    assert any("no team is given for Cy" in note for note in field.notes)


def test_a_row_that_is_there_twice_starts_once(typed):
    field = Field.load(typed("name,team\nAda Peak,Summit\nBo,Ridge\nADA PEAK,summit\nBo,Rapido\n"))
    assert [rider.name for rider in field.riders] == ["Ada Peak", "Bo", "Bo"]


@pytest.mark.parametrize(
    "again", ["2,Ada Peak,Summit,60", "1,Ada Peak,Summit,61", ",Ada Peak,,", "2,PEAK Ada,Summit,60"]
)
def test_a_rider_who_is_listed_twice_in_two_ways_is_refused(typed, again):
    with pytest.raises(InputError, match=r"line 3: .* is already on line 2"):
        Field.load(typed(f"bib,name,team,kg\n1,Ada Peak,Summit,60\n{again}\n"))


@pytest.fixture
def scenario(typed):
    def load(text, encoding="utf-8"):
        path = typed("name,team\nMichał Kowal,Łódź\nSøren Værum,Łódź\nĐorđe Weiß,Łódź\n").with_name(
            "day.toml"
        )
        path.write_text(f'course = "flat"\nlast_km = 9\nfield = "list.csv"\n{text}', encoding)
        return Scenario.load(path)

    return load


def test_names_are_found_as_a_plain_keyboard_types_them(scenario):
    day = scenario('[standings]\nmichal = 0\n"Vaerum Soren" = 5\n"Dorde Weiss" = 9')
    assert day.standings == {1: 0, 2: 5, 3: 9}


def test_the_same_time_is_that_of_the_line_above(scenario):
    assert scenario('[standings]\n1 = 0\n2 = "0:42"\n3 = "s.t."').standings == {1: 0, 2: 42, 3: 42}


def test_an_encoding_that_was_guessed_is_named(scenario):
    assert "Windows-1252" in scenario('name = "Liège"', "cp1252").notes[0]


@pytest.mark.parametrize(("roles", "leader", "helpers"), [("", 1, [2, 3]), ("helpers = [1]", 2, [1, 3])])
def test_a_team_that_names_no_leader_is_led_by_its_lowest_bib(scenario, roles, leader, helpers):
    orders = scenario(f'[[teams]]\nname = "Lodz"\n{roles}\norders = ["attack at km 5", "chase"]').orders
    assert [order.bib for order in orders] == [leader, *helpers]


def test_minutes_written_as_metres_are_refused(scenario):
    with pytest.raises(InputError, match="for 5 min"):
        scenario('[[teams]]\nname = "Lodz"\norders = ["pull from km 2 for 5 m"]')
