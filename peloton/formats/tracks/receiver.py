"""Fixes from a receiver on a serial port, for as long as they are wanted."""

import time
from collections.abc import Callable, Iterator
from enum import Enum
from itertools import cycle
from typing import Any

import serial
from serial.tools import list_ports

from peloton.base.errors import InputError
from peloton.base.text import one_line
from peloton.formats.tracks.nmea import Fix, FixReader

BAUD_RATES = (4800, 9600, 38_400, 115_200, 19_200, 57_600)  # the standard's, and then the usual others

_WAIT_S = 0.25
_SILENT_S = 1.2  # a receiver speaks at least once a second
_GIBBERISH_S = 2.5


class Trouble(Enum):
    """Why there is no fix to give."""

    SILENT = "nothing from the receiver"
    GIBBERISH = "not NMEA, or the wrong baud rate"
    UNPLUGGED = "unplugged; waiting for the receiver"


def visible_ports() -> dict[str, str]:
    """The serial ports of this computer, with what each says it is."""
    return {port.device: one_line(port.description) for port in sorted(list_ports.comports())}


def ports_in_words() -> str:
    """The serial ports of this computer, as a phrase for a message."""
    ports = [name if words == "n/a" else f"{name} ({words})" for name, words in visible_ports().items()]
    return (
        f"the ports here are {', '.join(ports)}"
        if ports
        else "no serial port can be seen; plug the receiver in"
    )


def live_fixes(
    port: str, baud: int | None = None, *, until: Callable[[], bool] = lambda: False
) -> Iterator[Fix | Trouble]:
    """Yield fixes from a serial port as they come, or the trouble that stops them.

    `port` is a device or a pyserial URL. It must open once, and is reopened whenever it fails.

    Without a `baud`, the usual rates are tried until sentences come through. `until` is asked several times
    a second whether to stop.
    """
    rates, reader = cycle([baud] if baud else BAUD_RATES), FixReader()
    try:
        line = serial.serial_for_url(port, baudrate=next(rates), timeout=_WAIT_S)
    except (OSError, ValueError) as error:
        raise InputError(f"{port}: cannot be opened ({error}); {ports_in_words()}") from error
    with line:
        while not until():
            try:
                if not line.is_open:
                    line.open()
                yield from _listen(line, reader, rates, until)
            except OSError:
                line.close()
                yield from reader.flush()
                yield Trouble.UNPLUGGED
                time.sleep(_WAIT_S)
    yield from reader.flush()


def _listen(
    line: Any, reader: FixReader, rates: Iterator[int], until: Callable[[], bool]
) -> Iterator[Fix | Trouble]:
    heard_s = understood_s = time.monotonic()
    while not until():
        sound, content = reader.sound, line.read(max(line.in_waiting, 1))
        yield from reader.feed(content)
        yield from reader.promptly()
        now_s = time.monotonic()
        if content:
            heard_s = now_s
        elif now_s - heard_s > _SILENT_S:
            yield from reader.flush()
            yield Trouble.SILENT
            understood_s = now_s
        if reader.sound > sound:
            understood_s = now_s
        elif now_s - understood_s > _GIBBERISH_S:
            yield Trouble.GIBBERISH
            line.baudrate, understood_s = next(rates), now_s
