"""A rider with one of his ratings set anew, as a start list with that rating would make him."""

from dataclasses import replace
from typing import Any

import numpy as np

from peloton.base.errors import require_range
from peloton.race.riders.field import Field
from peloton.race.riders.rider import LEVELS, Rider, suppose_body

RATINGS = {  # and the numbers of a rider that each stands for
    "climbing": ("cp_w",),
    "sprinting": ("peak_w", "w_prime_j"),
    "time_trial": ("tt_cda_m2", "cda_m2"),
    "punch": ("w_prime_j",),
    "cobbles": ("cobbles",),
    "positioning": ("positioning",),
}


def rerated(rider: Rider, field: Field, key: str, rating: float) -> Rider:
    """Set the numbers that a rating stands for, at the level of his field. His mass and the rest stay."""
    require_range(f"the {key} rating", rating, 0, 100)
    level = _level_of(field)

    def body(**given: Any) -> dict[str, float]:
        return suppose_body(rider.type, level, mass_kg=rider.mass_kg, **given)

    def nearest(name: str, number: str, **known: float) -> int:
        """The rating that his own number is worth."""
        return min(
            range(101), key=lambda at: abs(body(**known, **{name: at})[number] - getattr(rider, number))
        )

    if key in RATINGS[key]:
        numbers: dict[str, Any] = {key: rating}
    elif key == "climbing":
        numbers = body(climbing=rating)
    else:  # a kick is rated for his drag, and punch is what W′ adds to that of his kick
        known = {"cp_w": rider.cp_w, "time_trial": nearest("time_trial", "cda_m2", cp_w=rider.cp_w)}
        known["sprinting"] = nearest("sprinting", "peak_w", **known)
        numbers = body(**known | {key: rating})
    return replace(rider, **{number: numbers[number] for number in RATINGS[key]})


def _level_of(field: Field) -> str:
    """The level whose usual rider is nearest to the field's middle one in mass and power."""
    keys = ("mass_kg", "cp_w")
    middle = np.array([np.median(field.columns[key]) for key in keys])

    def apart(level: str) -> float:
        return float(
            np.linalg.norm(np.log(middle / [suppose_body("allrounder", level)[key] for key in keys]))
        )

    return min(LEVELS, key=apart)
