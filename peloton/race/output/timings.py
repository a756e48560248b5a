"""The lines of the story that come from the clocks: summits, sprints, the finish and the standings."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from peloton.base.arrays import Floats
from peloton.base.text import KMH_PER_MPS, clock, listed
from peloton.engine.tactics.sprint import BUNCH_SIZE
from peloton.race.output.event import Cast, Line
from peloton.race.output.sentences import climb_figures, climb_title

_LATE_CLIMB_M = 25_000.0  # from the line, within which a small climb is news
_BEHIND_THE_WINNER_S = 25.0  # nearer than this, the favourites were in the race for the stage
PODIUM = 3
_BEST_PLACED = 5  # favourites, whose losses are told


@dataclass(frozen=True, eq=False)
class Timings:
    """`passed_s` is the race clock at each of `marks_m`, the last of which is the finish, for each rider.

    `order` has the classified riders as on the sheet, and `time_s` each rider's official time, or NaN.
    """

    cast: Cast
    marks_m: list[float]
    passed_s: Floats
    start_s: Floats
    order: list[int]
    time_s: Floats
    overall_gap_s: dict[int, float]  # by rider, in the order of the new standings, if there are any

    @classmethod
    def of(
        cls, cast: Cast, marks_m: Floats, passed_s: Floats, start_s: Floats, results: pd.DataFrame
    ) -> "Timings":
        """Read the engine's clocks and the result sheet."""
        lines = int(np.searchsorted(marks_m, cast.scenario.course.distance_m, side="right"))
        index_of = {rider.bib: index for index, rider in enumerate(cast.scenario.field.riders)}
        sheet = np.array([index_of[bib] for bib in results["bib"].tolist()])
        order = sheet[results["status"].to_numpy() == "finished"].tolist()
        time_s = results["time_s"].to_numpy()[np.argsort(sheet)]
        overall_gap_s = {}
        if cast.scenario.standings:
            ranked = results.dropna(subset="overall_rank").sort_values("overall_rank")
            overall_gap_s = dict(zip(ranked["bib"].map(index_of), ranked["overall_gap_s"], strict=True))
        return cls(cast, marks_m[:lines].tolist(), passed_s[:lines], start_s, order, time_s, overall_gap_s)

    def line(self, mark: int, kind: str, riders: list[int], text: str, headline: bool = True) -> Line:
        """Make a line for the moment at which the first of `riders` passes a mark."""
        time_s = float(self.passed_s[mark, riders[0]])
        return Line(time_s, self.marks_m[mark], kind, self.cast.bibs(riders), text, headline)

    def gap_s(self, rider: int, to: int) -> float:
        return float(self.time_s[rider] - self.time_s[to])

    def winning_time(self) -> str:
        time_s = self.time_s[self.order[0]]
        return f"{clock(time_s)} ({self.marks_m[-1] / time_s * KMH_PER_MPS:.1f} km/h)"


def lines_crossed(timings: Timings) -> Iterator[Line]:
    """Tell who was first over each summit and at each sprint of a road race."""
    cast, course = timings.cast, timings.cast.scenario.course
    for mark, line_m in enumerate(timings.marks_m[:-1]):
        times_s = timings.passed_s[mark]
        if not (
            first := [at for at in np.argsort(times_s, kind="stable")[:PODIUM].tolist() if times_s[at] > 0]
        ):
            continue
        if line_m < cast.scenario.from_m:  # the leaders passed it before the simulation began
            continue
        who = cast.named(first[0])
        for climb in (climb for climb in course.climbs if climb.end_m == line_m):
            great = climb.category in ("HC", "1", "2") or course.distance_m - line_m < _LATE_CLIMB_M
            text = f"{who} is first over {climb_title(climb, course)} ({climb_figures(climb)})"
            yield timings.line(mark, "summit", first, text, great)
        for sprint in (sprint for sprint in course.sprints if sprint.distance_m == line_m):
            yield timings.line(
                mark, "intermediate_sprint", first, f"{who} is first at the sprint ({sprint.name})"
            )


def road_finish(timings: Timings, *, sprinted: bool, leaders: set[int]) -> Iterator[Line]:
    """Tell how the race was won, given whether a sprint was opened and who was last said to lead."""
    cast, (winner, *rest) = timings.cast, timings.order
    front = [rider for rider in timings.order if not timings.gap_s(rider, winner)]
    beaten = cast.names(rest[: min(max(len(front) - 1, 1), PODIUM - 1)], with_teams=0)
    if not rest:
        how = "finishes"
    elif len(front) == 1:
        margin = clock(timings.gap_s(rest[0], winner))
        how = f"wins {'the sprint' if sprinted else 'alone'}, {margin} ahead of {beaten},"
    elif len(front) >= max(BUNCH_SIZE, 2 * len(leaders)):
        held_on = winner in leaders
        how = f"{'just holds off the bunch, and wins' if held_on else 'wins the bunch sprint'} from {beaten},"
    else:
        how = f"wins {'a two-up sprint' if len(front) == 2 else f'a sprint of {len(front)}'} from {beaten},"
    text = f"{cast.named(winner)} {how} in {timings.winning_time()}"
    yield timings.line(-1, "finish", timings.order[:PODIUM], text)
    yield from _favourites_home(timings)


def _favourites_home(timings: Timings) -> Iterator[Line]:
    """Tell of the race behind the race: the first of the favourites, and in a stage race what others lose."""
    cast, winner = timings.cast, timings.order[0]
    home = [rider for rider in timings.order if rider in cast.favourites and timings.passed_s[-1, rider] > 0]
    if home and (gap_s := timings.gap_s(home[0], winner)) > _BEHIND_THE_WINNER_S:
        text = f"{cast.named(home[0])} is the first of the favourites home, {clock(gap_s)} down"
        yield timings.line(-1, "favourite", home[:1], text)
    best = [] if cast.scenario.is_one_day else _best_placed(cast, home)
    if losers := [rider for rider in home if rider in best and timings.gap_s(rider, home[0]) > 0]:
        first, *others = ((cast.name(rider), clock(timings.gap_s(rider, home[0]))) for rider in losers)
        losses = listed(
            [f"{first[0]} loses {first[1]} to {cast.name(home[0])}", *map(" ".join, others)], _BEST_PLACED
        )
        yield timings.line(-1, "time_lost", losers[::-1], f"Among the favourites, {losses}")


def _best_placed(cast: Cast, riders: list[int]) -> list[int]:
    return sorted(cast.favourites.intersection(riders), key=cast.deficit_s.__getitem__)[:_BEST_PLACED]


def overall(timings: Timings) -> Iterator[Line]:
    """Tell who leads the race tonight, if there were standings this morning."""
    cast = timings.cast
    if len(timings.overall_gap_s) < 2:
        return
    first, second, *_ = timings.overall_gap_s
    margin_s = timings.overall_gap_s[second]
    margin = f"{clock(margin_s)} ahead of" if round(margin_s) else "level on time with"
    verb = "keeps" if first == cast.race_leader else "takes"
    text = f"Overall, {cast.name(first)} {verb} the lead, {margin} {cast.name(second)}"
    known = [timings.order[0], first, second, *_best_placed(cast, timings.order)]
    time_s = float(np.nanmax(timings.passed_s[-1, slice(None) if cast.scenario.time_trial else known]))
    yield timings.line(-1, "overall", [first, second], text)._replace(time_s=time_s)
