"""A stage race as it stands this morning, from tables that are typed or from files of results."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from peloton.base.errors import InputError, blaming, require_range
from peloton.base.text import listed
from peloton.formats.common.files import beside
from peloton.formats.common.headings import plain_words
from peloton.formats.common.times import is_same_time, parse_duration_s
from peloton.formats.racing.points_tables import read_rider_points
from peloton.formats.racing.result_cells import parse_status
from peloton.race.riders.field import Field
from peloton.race.riders.lookup import near_spelling

if TYPE_CHECKING:
    import pandas as pd

_LONGEST_RACE_DAYS = 31
_WHOLE_FRAC = 0.5  # of the start list: standings with more are of the whole race, so who is missing has left


@dataclass(frozen=True)
class Overall:
    """Deficits by bib, the bibs of those who have left the race, and how many stages are over, if known."""

    deficits_s: dict[int, float]
    out: frozenset[int] = frozenset()
    stages_over: int | None = None
    notes: tuple[str, ...] = ()


def written_overall(path: Path, written: Any, field: Field) -> Overall:
    """Read the `standings` of the file at `path`: a table by rider, or the name of a file beside it."""
    with blaming("[standings]"):
        if isinstance(written, str):
            return read_overall(beside(path, written), field)
        return _typed_overall(_table(written), field)


def written_points(path: Path, written: Any, field: Field, notes: list[str]) -> dict[int, float]:
    """Read a classification on points by bib, from a table by rider or the name of a file."""
    if isinstance(written, str):
        by_name = read_rider_points(file := beside(path, written))
        return {bib: by_name[name] for name, bib in _bibs(file, by_name, field, notes).items()}
    points = {}
    for who, count in _table(written).items():
        if type(count) not in (int, float):
            raise InputError(f"the points of {who[:60]} must be a number, not {count!r:.30}")
        require_range(f"the points of {who[:60]}", count, -10_000, 10_000)
        points[field.find_rider(who).bib] = float(count)
    return points


def written_riders(path: Path, written: Any, field: Field, notes: list[str]) -> frozenset[int]:
    """Read the bibs of a list of riders, or of those in the classification that a file's name stands for."""
    from peloton.formats.racing.results import read_classification

    if isinstance(written, str):
        names = read_classification(file := beside(path, written))[0]["name"]
        return frozenset(_bibs(file, names, field, notes).values())
    if not isinstance(written, list):
        raise InputError("must be a list of riders, or the name of a file")
    bibs = {rider.bib for rider in field.riders}
    starting = (who for who in written if type(who) is not int or who in bibs)  # the field may have been cut
    return frozenset(field.find_rider(who).bib for who in starting)


def read_overall(path: Path, field: Field) -> Overall:
    """Read the overall standings from a file of them, or add up a file of the stages so far."""
    from peloton.formats.racing.results import read_classification, read_results

    stages = None
    with suppress(InputError):  # one classification needs no date, and is read below
        stages = read_results(path)
    if stages and stages[0]["race_number"].nunique() > 1:
        with blaming(path):
            rows, stages_over = _added_up(stages[0])
        notes = [*stages[1], f"{path.name}: added up the stages, without bonuses that their gaps leave out"]
    else:
        (rows, notes), stages_over = read_classification(path), None
    racing = rows[rows["status"] == "finished"]
    if racing["gap_s"].isna().any() or racing["name"].duplicated().any():
        name = racing["name"][racing["gap_s"].isna() | racing["name"].duplicated()].iloc[0]
        raise InputError(f"{path}: {name} needs one row, with his time or his gap to the leader")
    bibs = _bibs(path, rows["name"], field, notes)
    gaps_s = {bibs[name]: gap_s for name, gap_s in racing.set_index("name")["gap_s"].items() if name in bibs}
    if not gaps_s:
        raise InputError(f"{path}: has none of the riders of the start list; give theirs with --field")
    missing = [rider for rider in field.riders if rider.bib not in bibs.values()]
    out = {*bibs.values()} - gaps_s.keys()
    if missing:
        whole = len(bibs) > _WHOLE_FRAC * len(field.riders)
        out |= {rider.bib for rider in missing if whole}
        names, taken = listed([rider.name for rider in missing]), "out of the race" if whole else "far down"
        notes.append(f"{path.name}: does not have {names}; taken to be {taken}")
    deficits_s = {bib: float(gap_s - min(gaps_s.values())) for bib, gap_s in gaps_s.items()}
    return Overall(deficits_s, frozenset(out), stages_over, tuple(notes))


def _table(written: Any) -> dict[str, Any]:
    if not isinstance(written, dict | None):
        raise InputError("must be a table with a line for each rider, or the name of a file")
    return written or {}


def _typed_overall(table: dict[str, Any], field: Field) -> Overall:
    """`others` is the deficit of all who are not named, `s.t.` that of the line above, and `out` has left."""
    named: dict[int, float | None] = {}
    others: dict[int, float | None] = {}
    deficit_s = 0.0
    for who, written in table.items():
        out = parse_status(str(written)) not in ("", "finished")
        with blaming(who[:60]):
            deficit_s = deficit_s if out or is_same_time(written) else parse_duration_s(written)
        if who.lower() == "others":
            others = dict.fromkeys((rider.bib for rider in field.riders), None if out else deficit_s)
        elif (rider := field.find_rider(who)).bib in named:
            raise InputError(f"{rider.name} is there twice; remove one")
        else:
            named[rider.bib] = None if out else deficit_s
    deficits_s = {bib: gap_s for bib, gap_s in (others | named).items() if gap_s is not None}
    if deficits_s and 0 not in deficits_s.values():
        raise InputError('nobody leads; give each rider\'s gap to the leader, and the leader "0:00"')
    return Overall(deficits_s, frozenset((others | named).keys() - deficits_s.keys()))


def _added_up(rows: "pd.DataFrame") -> tuple["pd.DataFrame", int]:
    """Who did not finish the last stage is out. One with no time on an earlier stage gets its last one."""
    import pandas as pd

    rows = rows[rows["kind"] != "overall"]
    gaps_s = rows.pivot_table("gap_s", "name", "race_number", aggfunc="first", dropna=False)
    last = rows[(rows["race_number"] == rows["race_number"].max()) & (rows["status"] == "finished")]
    racing = gaps_s.index.isin(last["name"])
    long = (rows["date"].max() - rows["date"].min()).days > _LONGEST_RACE_DAYS
    if long or not (gaps_s[racing].notna().mean() > _WHOLE_FRAC).all() or racing.mean() < 1 - _WHOLE_FRAC:
        raise InputError("must hold the standings, or each stage of just this race with every rider's gap")
    added = {"gap_s": gaps_s.fillna(gaps_s.max()).sum(axis=1), "status": "finished"}
    overall = pd.DataFrame(added).reset_index()
    overall.loc[~racing, "status"] = "OUT"
    numbered = pd.to_numeric(last["stage"], errors="coerce").max()
    return overall, int(numbered) if numbered >= 1 else gaps_s.shape[1]


def _bibs(path: Path, names: Iterable[str], field: Field, notes: list[str]) -> dict[str, int]:
    """The bibs of a file's riders. Strangers are left out, unless one may be a misspelt starter."""
    bibs, strangers, by_bib = {}, [], dict[int, str]()
    for name in dict.fromkeys(names):
        try:
            bibs[name] = field.find_rider(name).bib
        except InputError:
            strangers.append(name)
            continue
        if (first := by_bib.setdefault(bibs[name], name)) != name:
            raise InputError(f"{path}: {first} and {name} are one rider of the start list; keep one")
    missing = {rider.name: rider.bib for rider in field.riders if rider.bib not in by_bib}
    near = {
        name: meant for name in strangers[: len(field.riders)] if (meant := near_spelling(name, [*missing]))
    }
    for name, meant in near.items():
        if {*plain_words(name)} > {*plain_words(meant)} and [*near.values()].count(meant) == 1:
            bibs[name] = missing[meant]
            notes.append(f"{path.name}: took {name} to be {meant}")
    if slips := [f"{name} for {meant}" for name, meant in near.items() if name not in bibs]:
        raise InputError(f"{path}: seems to have {listed(slips, 12)}; spell them as the start list does")
    if strangers := [name for name in strangers if name not in bibs]:
        notes.append(f"{path.name}: left out {listed(strangers)}, whom the start list does not have")
    return bibs
