"""The virtual standings: the overall order if the race were to end with the gaps that are now on the road."""

import numpy as np

from peloton.race.recorded.groups import Group
from peloton.race.recorded.recording import Recording


def virtual_standings(recording: Recording, time_s: float, groups: list[Group]) -> list[tuple[int, float]]:
    """List the riders who are still in the race, best first, each with his gap to the first.

    Bonuses are left out. There are none without the morning's standings, or in a time trial.
    """
    deficit_s = np.array([rider.deficit_s for rider in recording.riders], float)
    if recording.time_trial or np.isnan(deficit_s).all():
        return []
    lost_s = np.full(len(deficit_s), np.nan)
    for row in recording.sheet:
        rider = recording.index_of_bib[row.bib]
        if row.gap_s is not None and recording.finish_s[rider] <= time_s:
            lost_s[rider] = row.gap_s
    for group in groups:
        lost_s[group.riders] = round(group.gap_s)
    total_s = deficit_s + lost_s
    order = np.lexsort((deficit_s, total_s))[: np.isfinite(total_s).sum()].tolist()
    return [(rider, float(total_s[rider] - total_s[order[0]])) for rider in order]
