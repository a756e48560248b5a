"""The race situation as television gives it: each group, what it is called, and its gap."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from peloton.race.recorded.recording import Moment, Recording

_BUNCH_SHARE = 0.2  # of the starters; a smaller group is no peloton
_PODIUM = 3
_RUN_IN_M = 3000.0
_GRUPPETTO_RIDERS, _GRUPPETTO_BEHIND_M = 8, 1500.0


@dataclass(frozen=True, eq=False)
class Group:
    """Riders who are together, as television names them.

    `riders` are indices into the recording, from the front. `main` marks the engine's bunch, which is the
    favourites' group however small.

    The gap is how long ago the head of the race passed its spot. In a time trial it is to the best time.
    """

    title: str
    riders: NDArray[np.intp]
    head_m: float
    gap_s: float
    main: bool = False


def members(recording: Recording, moment: Moment, rider: int) -> NDArray[np.intp]:
    """Find all who are in one group with this rider. In a time trial, those he catches are not."""
    if not moment.on_road[rider]:
        return np.array([rider])
    group, start_s = recording.channels["group"][moment.frame], recording.start_s
    return np.flatnonzero((group == group[rider]) & moment.on_road & (start_s == start_s[rider]))


def groups_at(recording: Recording, moment: Moment) -> list[Group]:
    """List the groups that have yet to finish, from the front."""
    racing = np.flatnonzero(moment.on_road & (moment.distance_m < recording.course.distance_m))
    racing = racing[np.argsort(-moment.distance_m[racing], kind="stable")]
    if not racing.size:
        return []
    if recording.time_trial:
        starts_s = recording.start_s[racing]
        together = (racing[starts_s == start_s] for start_s in dict.fromkeys(starts_s.tolist()))
        return [_against_the_clock(recording, moment, riders) for riders in together]
    numbers = np.maximum.accumulate(recording.channels["group"][moment.frame, racing])
    parts = np.split(racing, np.flatnonzero(np.diff(numbers)) + 1)
    won = moment.time_s >= recording.finish_s.min()
    bunch = recording.bunch[moment.frame]
    main = next((number for number, part in enumerate(parts) if bunch in part), -1)
    groups, gruppetto = [], _gruppetto(recording, moment, parts, main)
    for number, part in enumerate(parts):
        head_m = float(moment.distance_m[part[0]])
        gap_s = max(moment.time_s - recording.passing_s(head_m), 0.0) if number or won else 0.0
        title = _title(recording, part, number + won, main + won)
        if title == "Dropped" and not won and sum(map(len, parts[:number])) < _PODIUM:
            title = "Chaser" if len(part) == 1 else "Chasers"
        title = "Gruppetto" if number == gruppetto else title
        groups.append(Group(title, part, head_m, gap_s, number == main))
    return groups


def sprinters(recording: Recording, moment: Moment, riders: NDArray[np.intp]) -> list[int]:
    """List those of a group who sprint or wait to, from the front, once the line is near."""
    if not 0 < recording.course.distance_m - moment.distance_m[riders].max() < _RUN_IN_M:
        return []
    tasks = recording.channels["task"][moment.frame]
    fast = [at for at in riders.tolist() if recording.tasks[tasks[at]] in ("wait_to_sprint", "sprint")]
    return sorted(fast, key=lambda at: (not recording.riders[at].captain, -moment.distance_m[at]))


def _gruppetto(recording: Recording, moment: Moment, parts: list[NDArray[np.intp]], main: int) -> int | None:
    """The largest of the groups that are well behind the favourites and riding only to get home."""
    ahead_m = moment.distance_m[parts[main][0]] if main >= 0 else np.inf
    resigned = np.array([task == "gruppetto" for task in recording.tasks])[
        recording.channels["task"][moment.frame]
    ]
    sizes = {
        number: len(part)
        for number, part in enumerate(parts)
        if len(part) >= _GRUPPETTO_RIDERS
        and moment.distance_m[part[0]] < ahead_m - _GRUPPETTO_BEHIND_M
        and resigned[part].mean() > 0.5
    }
    return max(sizes, key=sizes.__getitem__, default=None)


def _title(recording: Recording, riders: NDArray[np.intp], number: int, main: int) -> str:
    size = len(riders)
    large = size >= max(_BUNCH_SHARE * len(recording.riders), 3)
    if number == main and large:
        return "Peloton"
    if number == 0:
        return "Leader" if size == 1 else "Breakaway" if main > 0 and not large else "Front group"
    if number == main and recording.contenders[riders].sum() > 1:
        return "Favourites"
    if recording.race_leader in riders:
        return "Yellow jersey"
    if number <= main or (size >= _GRUPPETTO_RIDERS and not large and recording.contenders[riders].any()):
        return "Chaser" if size == 1 else "Chasers"
    return "Dropped" if size < _GRUPPETTO_RIDERS else f"Group {number + 1}"


def _against_the_clock(recording: Recording, moment: Moment, riders: NDArray[np.intp]) -> Group:
    here_m, gap_s = max(float(moment.distance_m[riders[0]]), 0.0), 0.0
    if (home := recording.finish_s <= moment.time_s).any():
        best = int(np.where(home, recording.finish_s - recording.start_s, np.inf).argmin())
        best_s = recording.passing_s(here_m, best) - recording.start_s[best]
        gap_s = float(moment.time_s - recording.start_s[riders[0]] - best_s)
    return Group(f"At km {here_m / 1000:.1f}", riders, here_m, gap_s)
