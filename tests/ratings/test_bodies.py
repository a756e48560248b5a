"""The bodies that skills are turned into."""

import pandas as pd
import pytest

from peloton.ratings.bodies import bodies_of
from peloton.ratings.model import SKILLS

RIDERS = {  # about the skills of the best of a Tour de France, with masses
    "middle": ((0, 0, 0, 0, 0, 0), 69),
    "champion": ((2, 4.5, 9, 5.8, 5, -1.7), 66),
    "sprinter": ((6.5, 0, -5, 0, 2, 0), 77),
    "puncheur": ((0, 3, 0, 0, 0, 0), 69),
}


@pytest.fixture(scope="module")
def bodies():
    skill = pd.DataFrame([skills for skills, _ in RIDERS.values()], [*RIDERS], SKILLS).astype(float)
    mass_kg = pd.Series([mass_kg for _, mass_kg in RIDERS.values()], [*RIDERS], float)
    return bodies_of(skill, skill * 0 + 0.8, mass_kg, "worldtour")


def test_even_the_best_riders_have_bodies_that_people_have(bodies):
    """The best climbs of the Tour are put at about 7 W/kg, and the best sprints at under 2,100 W."""
    assert 6.6 < bodies.cp_w["champion"] / bodies.mass_kg["champion"] < 7.4
    assert 1600 < bodies.peak_w["sprinter"] < 2100
    assert bodies.cp_w["sprinter"] / bodies.mass_kg["sprinter"] > 5


def test_punch_goes_into_the_reserve_and_not_into_the_engine(bodies):
    against_the_middle = bodies.loc["puncheur"] / bodies.loc["middle"]
    assert against_the_middle["w_prime_j"] > 1.3
    assert against_the_middle["cp_w"] < 1.02
