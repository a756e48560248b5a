"""The fixes of a logged drive, and guidance as a table."""

from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd

from peloton.base.errors import InputError
from peloton.formats.tracks.nmea import Fix, read_fixes
from peloton.maps.locate import coverage, snap
from peloton.maps.modes import Mode
from peloton.maps.places import Place
from peloton.maps.roadmap import RoadMap
from peloton.raceday.navigation.navigator import Guidance
from peloton.raceday.navigation.tracking import State

_TRIED_FIXES = 200  # spread over a log, to see whether it is on the map at all
_FIGURES = ("time_s", "lat", "lon", "heading_rad", "speed_mps", "remaining_m", "remaining_s", "race_time_s")
_COLUMNS = (*_FIGURES, "road", "state", "dead_reckoning", "rerouted", "arrived", "actions")


def read_drive(path: Path, roadmap: RoadMap) -> tuple[list[Fix], list[str]]:
    """The fixes and the notes of a log, which must come near the map's roads."""
    fixes, notes = read_fixes(path)
    places = [Place("", "", fix.lat_deg, fix.lon_deg) for fix in fixes if not fix.lost]
    if not places:
        raise InputError(f"{path}: the receiver never had a fix; record under an open sky")
    if not any(snap(roadmap.atlas, place, Mode.CAR) for place in places[:: len(places) // _TRIED_FIXES + 1]):
        raise InputError(
            f"{path}: the drive, from {places[0].lat_deg:.4f},{places[0].lon_deg:.4f}, is near no road "
            f"of the map; {coverage(roadmap.network)}"
        )
    return fixes, notes


def guidance_table(moments: Iterable[Guidance]) -> pd.DataFrame:
    rows = [
        asdict(now) | {"state": now.state.name.lower(), "dead_reckoning": now.state == State.RECKONING}
        for now in moments
    ]
    return pd.DataFrame(rows, columns=_COLUMNS).astype(dict.fromkeys(_FIGURES, np.float64))
