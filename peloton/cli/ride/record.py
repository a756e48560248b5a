"""`peloton ride record`: a ride from a GPS receiver, as it happens."""

import math
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from peloton.base.errors import InputError
from peloton.base.text import KMH_PER_MPS
from peloton.cli.output import Json, print_json, print_table

if TYPE_CHECKING:
    from peloton.formats.tracks.nmea import Fix
    from peloton.formats.tracks.receiver import Trouble
    from peloton.ride.recorder import Recorder

_LOG_EVERY_S = 5.0  # where there is no terminal to keep one line up to date


def record(
    port: Annotated[
        str | None, Option(metavar="PORT", help="Such as /dev/ttyUSB0, COM3 or socket://HOST:PORT.")
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE.gpx", help="The file to record into.")
    ] = None,
    baud: Annotated[
        int | None, Option(metavar="N", min=1, help="Without it, the usual rates are tried.")
    ] = None,
    resume: Annotated[bool, Option("--resume", help="Go on with a recording that exists.")] = False,
    list_ports: Annotated[bool, Option("--list-ports", help="List the serial ports, and stop.")] = False,
    as_json: Json = False,
) -> None:
    """Record NMEA 0183 until Ctrl-C. The file is a whole GPX after every fix, so a crash loses nothing."""
    from peloton.formats.tracks.gpx_append import GrowingGpx
    from peloton.formats.tracks.receiver import Trouble, live_fixes, ports_in_words
    from peloton.ride.recorder import Recorder

    if list_ports:
        _list_ports(as_json)
        return
    if port is None or output is None:
        raise InputError(f"give --port PORT and -o FILE.gpx; {ports_in_words()}")
    recorder, status = Recorder(GrowingGpx(output, resume=resume)), _Status()
    stopping: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):  # noted, so that neither can land in the middle of a write
        signal.signal(number, lambda number, frame: stopping.append(number))
    for event in live_fixes(port, baud, until=lambda: bool(stopping)):
        if not isinstance(event, Trouble):
            recorder.take(event)
        status.show(event, recorder)
    print(file=sys.stderr, end="\n" * sys.stderr.isatty())
    if as_json:
        print_json(
            {
                "file": str(output) if recorder.points else None,
                "points": recorder.points,
                "distance_m": recorder.distance_m,
            }
        )
    elif recorder.points:
        print(f"Recorded {recorder.points:,} points and {recorder.distance_m / 1000:.2f} km in {output}")
    if not recorder.points:
        print("peloton: the receiver never had a fix, so nothing was written", file=sys.stderr)
        raise Exit(1)


def _list_ports(as_json: bool) -> None:
    from peloton.formats.tracks.receiver import ports_in_words, visible_ports

    ports = visible_ports()
    if as_json:
        print_json({"ports": [{"port": name, "description": words} for name, words in ports.items()]})
    elif ports:
        print_table(["Port", "What"], ports.items())
    else:
        print(ports_in_words())


class _Status:
    """One line on standard error: the fix, the speed and the distance."""

    def __init__(self) -> None:
        self._state, self._shown_s = "", -math.inf

    def show(self, event: "Fix | Trouble", recorder: "Recorder") -> None:
        from peloton.formats.tracks.receiver import Trouble

        if isinstance(event, Trouble):
            state = line = event.value
        elif event.lost:
            state = line = "no fix"
        else:
            state = "fix"
            satellites = "" if math.isnan(event.satellites) else f" by {event.satellites:.0f} satellites"
            line = f"fix {event.lat_deg:.5f},{event.lon_deg:.5f}{satellites}"
            line += f"  {KMH_PER_MPS * recorder.speed_mps:5.1f} km/h"
        line += f"  {recorder.distance_m / 1000:.2f} km"
        with suppress(OSError):  # the recording goes on if the terminal is gone
            if sys.stderr.isatty():
                print(f"\r{line:<76}", end="", file=sys.stderr, flush=True)
            elif state != self._state or time.monotonic() > self._shown_s + _LOG_EVERY_S:
                print(line, file=sys.stderr, flush=True)
                self._state, self._shown_s = state, time.monotonic()
