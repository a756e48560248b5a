"""Any device's file, by its extension."""

from collections.abc import Callable
from pathlib import Path

from peloton.base.errors import InputError
from peloton.formats.common.files import File, extension, read_start
from peloton.formats.tracks.device_log import Log, track_of_log
from peloton.formats.tracks.fit import read_fit
from peloton.formats.tracks.gpx import read_gpx_log
from peloton.formats.tracks.kml import read_kml, read_kmz
from peloton.formats.tracks.nmea import read_nmea
from peloton.formats.tracks.ride_csv import read_ride_table
from peloton.formats.tracks.tcx import read_tcx
from peloton.formats.tracks.track import Track


def _read_text_log(path: File) -> Log:
    """Loggers give both NMEA and tables these names."""
    start, _ = read_start(path, 20_000)
    is_nmea = any(kind in start for kind in (b"GGA,", b"RMC,", b"GLL,"))
    return read_nmea(path) if is_nmea else read_ride_table(path)


READERS: dict[str, Callable[[File], Log]] = {
    ".fit": read_fit,
    ".gpx": read_gpx_log,
    ".tcx": read_tcx,
    ".kml": read_kml,
    ".kmz": read_kmz,
    **dict.fromkeys((".nmea", ".nma"), read_nmea),
    **dict.fromkeys((".csv", ".tsv"), read_ride_table),
    **dict.fromkeys((".log", ".txt"), _read_text_log),
}


def read_log(path: File) -> Log:
    """Read a device's file, in the format that its extension names."""
    if extension(path) not in READERS:
        raise InputError(f"{path}: is not a ride; name a .fit, .gpx, .tcx, .kml, .kmz, .nmea or .csv file")
    return READERS[extension(path)](path)


def read_logged_track(path: Path) -> Track:
    """The road of a ride, for a course."""
    return track_of_log(path, read_log(path))
