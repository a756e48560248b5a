"""A GPX file that grows by one point at a time, and is a whole document after each."""

import math
import os
from datetime import UTC, datetime
from pathlib import Path

from peloton.base.errors import InputError
from peloton.formats.common.files import write_bytes
from peloton.formats.tracks.nmea import Fix

_HEAD = (
    b'<?xml version="1.0" encoding="UTF-8"?>\n'
    b'<gpx version="1.1" creator="Peloton ride record" xmlns="http://www.topografix.com/GPX/1/1">\n'
    b"<trk><trkseg>\n"
)
_BREAK = b"</trkseg><trkseg>\n"
_FOOT = b"</trkseg></trk></gpx>\n"
_POINT_END = b"</trkpt>\n"


class GrowingGpx:
    """A GPX file that is written one point at a time.

    The file appears with the first point. With `resume`, an earlier recording goes on as a new segment.
    """

    def __init__(self, path: Path, *, resume: bool) -> None:
        if path.suffix.lower() != ".gpx":
            raise InputError(f"{path}: a recording is written as GPX; name a file that ends in .gpx")
        if not os.access(path.parent, os.W_OK):
            raise InputError(f"{path}: there is no folder {path.parent} that can be written to")
        self._path, self._before, self._end = path, _HEAD, 0
        if not path.exists():
            return
        if not resume:
            raise InputError(f"{path}: exists already; name a new file, or go on with it by --resume")
        content = path.read_bytes() if path.is_file() else b""
        if not content.startswith(_HEAD) or _POINT_END not in content:
            raise InputError(f"{path}: was not recorded by Peloton, so it cannot be resumed; name a new file")
        self._before = content[: content.rindex(_POINT_END)] + _POINT_END + _BREAK

    def rewrite(self, fixes: list[Fix]) -> None:
        """Replace all that this recording has added."""
        content = self._before + b"".join(map(_point, fixes))
        write_bytes(self._path, content + _FOOT)
        self._end = len(content)

    def add(self, fix: Fix) -> None:
        """Add a point, in one write that also replaces the closing tags, and flush it to disk."""
        if not self._end:
            self.rewrite([fix])
            return
        point = _point(fix)
        try:
            with self._path.open("r+b", buffering=0) as file:
                file.seek(self._end)
                file.write(point + _FOOT)
                os.fsync(file.fileno())
        except OSError as error:
            raise InputError(
                f"{self._path}: cannot be written: {error.strerror}; all before is kept"
            ) from error
        self._end += len(point)


def _point(fix: Fix) -> bytes:
    time = datetime.fromtimestamp(fix.time_s, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    height = f"<ele>{fix.height_m:.1f}</ele>" if math.isfinite(fix.height_m) else ""
    return (
        f'<trkpt lat="{fix.lat_deg:.7f}" lon="{fix.lon_deg:.7f}">{height}<time>{time}</time>'.encode()
        + _POINT_END
    )
