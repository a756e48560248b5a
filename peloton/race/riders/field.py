"""The riders who start."""

import os
from collections import Counter
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from peloton.base.errors import InputError, require_range
from peloton.base.files import FilePath
from peloton.base.text import listed
from peloton.formats.common.headings import plain_words
from peloton.formats.racing.start_list import StartListRow, read_start_list, write_start_list
from peloton.race.riders.invented import FIELD_SIZES, invent_helpers, invent_riders
from peloton.race.riders.lookup import RiderIndex, find_name
from peloton.race.riders.rider import (
    LEVELS,
    TYPES,
    Rider,
    level_from_power,
    require_choice,
    suppose_body,
    type_from_ratings,
)

MOST_RIDERS = 5000
POINTS, GAME_RATINGS = "ProCyclingStats' speciality points", "Pro Cycling Manager's ratings"

_FEW_RIDERS = 40
_USUAL_KG = 70.0
_BODY = ("mass_kg", "cp_w", "w_prime_j", "peak_w", "cda_m2")
_RATINGS = ("climbing", "sprinting", "time_trial", "punch")  # these shape a body
_SKILLS = ("cobbles", "positioning", "attacking")  # and these stay ratings
_EXTRAS = (*_SKILLS, "tt_cda_m2", "cp_sd_frac", "kick_sd_frac", "tt_sd_frac")
_WOMEN_BELOW_KG = 60.5  # a field's median: that of professional men is 68 kg, and of women 57
_WOMENS_WORDS = {"women", "womens", "woman", "ladies", "femmes", "feminin", "feminine", "femenina", "donne"}
_OTHER_TYPES = {  # as results sites and fantasy games call them
    **dict.fromkeys(("gc", "allround"), "allrounder"),
    **dict.fromkeys(("tt", "timetrial", "timetrialist", "timetrialler"), "rouleur"),
    **dict.fromkeys(("classics", "classic", "hills", "onedayraces", "puncher"), "puncheur"),
    **dict.fromkeys(("climbing", "mountain", "mountains", "grimpeur"), "climber"),
    **dict.fromkeys(("sprint", "sprinteur"), "sprinter"),
}


@dataclass(frozen=True)
class Field:
    """A start list.

    Attributes:
        riders: Each `Rider`, with a bib of his own.
        notes: Whose numbers had to be guessed, and what else was mended.
    """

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
        """Open a start list, and guess the numbers that it lacks.

        Args:
            source: A CSV file or a spreadsheet, or the invented field `worldtour`, `women` or `club`.
            riders: The size of the field. A start list is cut to it, or filled up with invented helpers.
        """
        if riders is not None:
            require_range("the number of riders", riders, 1, MOST_RIDERS)
        if (level := str(source).lower()) in FIELD_SIZES:
            return cls(invent_riders(level, riders or FIELD_SIZES[level]))
        if not Path(source).exists():
            raise InputError(f"{source}: no such start list; the bundled fields are {listed([*FIELD_SIZES])}")
        rows, notes = read_starters(source, riders)
        _require_rating_scale(str(source), rows)
        level, reason = usual_level(rows, source)
        named = complete_riders(str(source), rows, level)
        helpers = invent_helpers(named, level, (riders or len(named)) - len(named))
        if helpers:
            notes.append(f"filled the field up with {len(helpers)} invented helpers")
        elif not riders and len(rows) < _FEW_RIDERS and not any(row.cp_w for row in rows):
            notes.append("so few make no peloton; --riders 176 fills the field up with invented helpers")
        guesses = _guess_notes(rows)
        if reason and (helpers or guesses):
            notes.append(f"took the level to be {level}, {reason}; a column `level` can say otherwise")
        if 0 < len(alone := [row.name for row in rows if not row.team]) < len(rows):
            notes.append(f"no team is given for {listed(alone)}; a rider with none rides alone")
        notes += guesses
        return cls(named + helpers, tuple(f"{Path(source).name}: {note}" for note in notes))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a CSV start list to `path`, which loads as the same field."""
        keys = ("bib", "name", "team", "type", "role", *_BODY, *_EXTRAS)
        rows = (StartListRow(line=0, **{key: getattr(rider, key) for key in keys}) for rider in self.riders)
        write_start_list(path, rows)

    def find_rider(self, who: str | int, *, team: str | None = None) -> Rider:
        """Find a rider by his bib, his name, or a part of it that is his alone; with `team`, in that team."""
        return self._index.find(who, team)

    def find_team(self, text: str) -> str:
        """Give the full name of the one team that the text fits."""
        teams = self._index.by_team
        return text if text and text in teams else find_name(text, [*filter(None, teams)], "team")

    def riders_of(self, team: str) -> list[Rider]:
        """List the riders of the team that has this full name."""
        return list(self._index.by_team[team])

    def measured(self, name: str, usual: ArrayLike) -> NDArray[np.float64]:
        """Give a column that only some riders have, with `usual` for the others."""
        values = self.columns[name].astype(float)
        return np.where(np.isnan(values), usual, values)

    @cached_property
    def _index(self) -> RiderIndex:
        return RiderIndex(self.riders)

    @cached_property
    def columns(self) -> dict[str, NDArray[Any]]:
        """Each of `Rider`'s attributes as an array, in the order of the field."""
        return {
            column.name: np.array([getattr(rider, column.name) for rider in self.riders])
            for column in fields(Rider)
        }


def read_starters(source: FilePath, most: int | None = None) -> tuple[list[StartListRow], list[str]]:
    """Read a start list's first rows, each rider once, with notes."""
    rows, notes = read_start_list(source)
    if len(rows := _each_once(str(source), rows, notes)[:most]) > MOST_RIDERS:
        raise InputError(f"{source}: holds {len(rows)} riders, not 1 to {MOST_RIDERS}")
    return rows, notes


def _each_once(source: str, rows: list[StartListRow], notes: list[str]) -> list[StartListRow]:
    """Without the rows that repeat another. Riders of one name are two only if they are in two teams."""
    kept, repeated = [], []
    by_name: dict[tuple[str, ...], dict[str | None, StartListRow]] = {}
    for row in rows:
        namesakes = by_name.setdefault(tuple(sorted(plain_words(row.name))), {})
        first = namesakes.get(row.team) or namesakes.get(None)
        first = first or (None if row.team else next(iter(namesakes.values()), None))
        if first is None:
            namesakes[row.team] = row
            kept.append(row)
        elif (
            replace(row, line=first.line, name=first.name) == first and row.name.lower() == first.name.lower()
        ):
            repeated.append(row.name)
        else:
            raise InputError(
                f"{source}, line {row.line}: {row.name} is already on line {first.line}; "
                "remove one row, or tell two riders apart with an initial"
            )
    if repeated:
        notes.append(f"left out the repeated rows of {listed(repeated)}")
    if shared := [next(iter(teams.values())).name for teams in by_name.values() if len(teams) > 1]:
        notes.append(f"took {listed(shared)} to be a different rider in each team that lists the name")
    return kept


def foreign_scale(rows: list[StartListRow]) -> str | None:
    """Say whether the ratings are `POINTS` or `GAME_RATINGS`, from their size and the columns beside them."""
    ratings = [rating for row in rows for key in _RATINGS if (rating := getattr(row, key)) is not None]
    if sum(rating > 100 for rating in ratings) > max(len(ratings) / 10, 1):
        return POINTS
    of_the_game = any(row.flat for row in rows)
    return GAME_RATINGS if ratings and of_the_game and 50 <= min(ratings) <= max(ratings) <= 85 else None


def _require_rating_scale(source: str, rows: list[StartListRow]) -> None:
    if scale := foreign_scale(rows):
        raise InputError(
            f"{source}: has {scale}, and no ratings from 0 to 100; "
            f"turn them into riders with `peloton rate --field {Path(source).name} -o riders.csv`"
        )
    keys = _RATINGS + _SKILLS
    ratings = [rating for row in rows for key in keys if (rating := getattr(row, key)) is not None]
    if len(ratings) > 2 and 0 < max(ratings) <= 10:
        raise InputError(
            f"{source}: no rating is above {max(ratings):g}, but they run from 0 to 100, "
            "with 50 for the middle of the field; multiply them to fit"
        )


def usual_level(rows: list[StartListRow], source: FilePath) -> tuple[str, str]:
    """Give the level of most riders, or else a guess at it, and the reason if it is a guess."""
    if levels := Counter(row.level for row in rows if row.level in LEVELS):
        return levels.most_common(1)[0][0], ""
    if 2 * sum(row.gender == "women" for row in rows) > len(rows):
        return "women", ""
    powers_wpkg = [row.cp_w / (row.mass_kg or _USUAL_KG) for row in rows if row.cp_w]
    if 2 * len(powers_wpkg) > len(rows):
        level = level_from_power(float(np.median(powers_wpkg)))
        return level, "" if level == "worldtour" else "from the riders' power"
    if any(row.gender for row in rows):
        return "worldtour", ""
    if _WOMENS_WORDS & {
        word for name in (Path(source).stem, *(row.team or "" for row in rows)) for word in plain_words(name)
    }:
        return "women", "from the names of the file and the teams"
    masses_kg = [row.mass_kg for row in rows if row.mass_kg]
    if len(masses_kg) >= _FEW_RIDERS and np.median(masses_kg) < _WOMEN_BELOW_KG:
        return "women", "from the riders' masses"
    return "worldtour", "that of professional men, and not women, elite or club"


def complete_riders(source: str, rows: list[StartListRow], level: str) -> tuple[Rider, ...]:
    """Fill what is blank. A rider with no team rides alone."""
    taken = {row.bib for row in rows}
    spare_bibs = (bib for bib in count(1) if bib not in taken)
    riders: list[Rider] = []
    lines: dict[int, int] = {}
    for row in rows:
        try:
            if row.bib in lines:
                raise InputError(f"bib {row.bib} is already used on line {lines[row.bib]}; give each his own")
            riders.append(_rider(row, next(spare_bibs) if row.bib is None else row.bib, row.level or level))
            lines[riders[-1].bib] = row.line
        except InputError as error:
            raise InputError(f"{source}, line {row.line} ({row.name}): {error}") from error
    return tuple(riders)


def _rider(row: StartListRow, bib: int, level: str) -> Rider:
    ratings = {key: value for key in _RATINGS if (value := getattr(row, key)) is not None}
    given = {key: value for key in (*_BODY, *_EXTRAS) if (value := getattr(row, key)) is not None}
    for key in _RATINGS + _SKILLS:
        if (rating := getattr(row, key)) is not None and not 0 <= rating <= 100:
            raise InputError(
                f"the {key} rating must be from 0 to 100, not {rating:g}; it is no count of ranking points: "
                "give 50 to a rider in the middle of the field, and 100 to the best"
            )
    require_range("mass_kg", given.get("mass_kg", _USUAL_KG), 25, 200, "kg")
    guessed_type = type_from_ratings(*(ratings.get(key, 50) for key in _RATINGS[:3]))
    rider_type = "".join(filter(str.isalpha, row.type or guessed_type))  # all-rounder, all rounder
    rider_type = _OTHER_TYPES.get(rider_type, rider_type)
    require_choice("type", rider_type, tuple(TYPES))
    require_choice("level", level, tuple(LEVELS))
    body = suppose_body(rider_type, level, mass_kg=row.mass_kg, cp_w=row.cp_w, **ratings)
    return Rider(bib=bib, name=row.name, team=row.team or "", type=rider_type, role=row.role, **body | given)


def _guess_notes(rows: list[StartListRow]) -> list[str]:
    guessed: dict[str, list[str]] = {}
    unknown = []
    for row in rows:
        missing = [key for key in _BODY if getattr(row, key) is None]
        rated = any(getattr(row, key) is not None for key in _RATINGS)
        if len(missing) == len(_BODY) and not rated and not row.type:
            unknown.append(row.name)
        elif missing:
            what = "weight, power and drag" if len(missing) == len(_BODY) else listed(missing, 5)
            basis = "ratings" if rated else "type and level" if row.type else "a usual all-rounder"
            guessed.setdefault(f"{what} from {basis}", []).append(row.name)

    def who(names: list[str]) -> str:
        return f"all {len(rows)} riders" if len(names) == len(rows) > 2 else listed(names, 12)

    notes = [f"guessed {what} for {who(names)}" for what, names in guessed.items()]
    if unknown:
        notes.append(
            f"nothing is known of {who(unknown)}, so each is the same usual all-rounder; "
            "add the columns climbing, sprinting and time_trial, from 0 to 100"
        )
    return notes
