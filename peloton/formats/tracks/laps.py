"""When the laps of a ride began, as the lap button marked them in a FIT or TCX file."""

import io
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import fitdecode

from peloton.base.errors import InputError
from peloton.formats.common.files import extension, read_bytes
from peloton.formats.common.times import read_times
from peloton.formats.common.xml import Document
from peloton.formats.tracks.fit import MAX_FIT_BYTES


def read_lap_starts_s(path: Path) -> list[float]:
    """The start of each lap in order, in seconds since 1970. Other formats have none."""
    read = {".fit": _from_fit, ".tcx": _from_tcx}.get(extension(path))
    return sorted(read(path)) if read else []


def _from_fit(path: Path) -> list[float]:
    frames = fitdecode.FitReader(
        io.BytesIO(read_bytes(path, MAX_FIT_BYTES)),
        check_crc=fitdecode.CrcCheck.DISABLED,
        error_handling=fitdecode.ErrorHandling.IGNORE,
    )
    starts = []
    with suppress(Exception):  # damage takes many forms, and the laps before it are sound
        for frame in frames:
            if frame.frame_type == fitdecode.FIT_FRAME_DATA and frame.name == "lap":
                starts.append(frame.get_value("start_time", fallback=None))
    return [start.timestamp() for start in starts if isinstance(start, datetime)]


def _from_tcx(path: Path) -> list[float]:
    root = Document(path, "TCX", "trainingcenterdatabase", salvage=True).root
    stamps = [stamp for lap in root.iter("{*}Lap") if (stamp := lap.get("StartTime", "").strip())]

    def error(lap: int, _: str) -> InputError:
        return InputError(f"{path}: lap {lap + 1} starts at {stamps[lap]!r:.40}, which is no time")

    return list(read_times(stamps, [], error).tolist()) if stamps else []
