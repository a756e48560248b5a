"""The riders who start."""

import os
from collections import Counter
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from peloton.base.errors import InputError, require_range
from peloton.base.wording import listed
from peloton.formats.startlist import StartListRow, read_start_list, write_start_list
from peloton.race.invented import FIELD_SIZES, invent_riders
from peloton.race.rider import LEVELS, TYPES, Rider, require_choice, suppose_body, type_from_ratings

MOST_RIDERS = 5000

_BODY = ("mass_kg", "cp_w", "w_prime_j", "peak_w", "cda_m2")
_RATINGS = ("climbing", "sprinting", "time_trial")


@dataclass(frozen=True)
class Field:
    """A start list. `notes` says whose numbers had to be guessed."""

    riders: tuple[Rider, ...]
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "riders", tuple(self.riders))
        require_range("the number of riders", len(self.riders), 1, MOST_RIDERS)
        bib, riders = Counter(rider.bib for rider in self.riders).most_common(1)[0]
        if riders > 1:
            raise InputError(f"{riders} riders have bib {bib}; give each his own")

    @classmethod
    def load(cls, source: str | os.PathLike[str] = "worldtour", *, riders: int | None = None) -> "Field":
        """The invented field `worldtour`, `women` or `club`, or a CSV start list.

        `riders` sets the size of an invented field, and keeps the first so many of a start list.
        """
        if riders is not None:
            require_range("the number of riders", riders, 1, MOST_RIDERS)
        if (level := str(source).lower()) in FIELD_SIZES:
            return cls(invent_riders(level, riders or FIELD_SIZES[level]))
        if not Path(source).exists():
            raise InputError(f"{source}: no such start list; the bundled fields are {listed([*FIELD_SIZES])}")
        rows, notes = read_start_list(source)
        if not 1 <= (riders or len(rows)) <= min(len(rows), MOST_RIDERS):
            wanted = f"the {riders} asked for" if riders else f"1 to {MOST_RIDERS}"
            raise InputError(f"{source}: holds {len(rows)} riders, not {wanted}")
        rows = rows[:riders]
        notes += _guess_notes(rows)
        return cls(_complete(str(source), rows), tuple(f"{Path(source).name}: {note}" for note in notes))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a CSV start list, which loads as the same field."""
        keys = ("bib", "name", "team", "type", "role", *_BODY)
        rows = (StartListRow(line=0, **{key: getattr(rider, key) for key in keys}) for rider in self.riders)
        write_start_list(path, rows)

    def _measured(self, name: str, usual: ArrayLike) -> NDArray[np.float64]:
        """A column that only some riders have, with `usual` for the others."""
        values = self._columns[name].astype(float)
        return np.where(np.isnan(values), usual, values)

    @cached_property
    def _columns(self) -> dict[str, NDArray[Any]]:
        return {
            column.name: np.array([getattr(rider, column.name) for rider in self.riders])
            for column in fields(Rider)
        }


def _complete(source: str, rows: list[StartListRow]) -> tuple[Rider, ...]:
    """Fill what is blank. A rider with no level has that of most others, and one with no team rides alone."""
    taken = {row.bib for row in rows}
    spare_bibs = (bib for bib in count(1) if bib not in taken)
    levels = Counter(row.level for row in rows if row.level in LEVELS)
    usual_level = levels.most_common(1)[0][0] if levels else "worldtour"
    riders: list[Rider] = []
    lines: dict[int, int] = {}
    for row in rows:
        try:
            if row.bib in lines:
                raise InputError(f"bib {row.bib} is already used on line {lines[row.bib]}; give each his own")
            riders.append(
                _rider(row, next(spare_bibs) if row.bib is None else row.bib, row.level or usual_level)
            )
            lines[riders[-1].bib] = row.line
        except InputError as error:
            raise InputError(f"{source}, line {row.line} ({row.name}): {error}") from error
    return tuple(riders)


def _rider(row: StartListRow, bib: int, level: str) -> Rider:
    ratings = {key: value for key in _RATINGS if (value := getattr(row, key)) is not None}
    given = {key: value for key in _BODY if (value := getattr(row, key)) is not None}
    for key, rating in ratings.items():
        require_range(f"the {key} rating", rating, 0, 100)
    require_range("mass_kg", given.get("mass_kg", 70), 25, 200, "kg")
    guessed_type = type_from_ratings(*(ratings.get(key, 50) for key in _RATINGS))
    rider_type = "".join(filter(str.isalpha, row.type or guessed_type))  # all-rounder, all rounder
    require_choice("type", rider_type, tuple(TYPES))
    require_choice("level", level, tuple(LEVELS))
    body = suppose_body(rider_type, level, mass_kg=row.mass_kg, cp_w=row.cp_w, **ratings)
    return Rider(bib=bib, name=row.name, team=row.team or "", type=rider_type, role=row.role, **body | given)


def _guess_notes(rows: list[StartListRow]) -> list[str]:
    guessed: dict[str, list[str]] = {}
    for row in rows:
        if missing := [key for key in _BODY if getattr(row, key) is None]:
            rated = any(getattr(row, key) is not None for key in _RATINGS)
            basis = "ratings" if rated else "type and level" if row.type else "a usual all-rounder"
            guessed.setdefault(f"{listed(missing, 5)} from {basis}", []).append(row.name)
    return [f"guessed {what} for {listed(names, 12)}" for what, names in guessed.items()]
