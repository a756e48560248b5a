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
