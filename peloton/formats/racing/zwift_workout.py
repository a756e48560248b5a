"""A workout for Zwift and other trainer apps: a `.zwo` file."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from peloton.base.text import one_line
from peloton.formats.common.files import write_bytes


class Block(NamedTuple):
    """A steady effort at a share of the rider's FTP, and the message that the screen shows as it starts."""

    time_s: float
    ftp_frac: float
    message: str


def write_zwift_workout(path: Path, name: str, description: str, blocks: Iterable[Block]) -> None:
    """Write a workout of steady blocks."""
    root = etree.Element("workout_file")
    for tag, text in {
        "author": "Peloton",
        "name": name,
        "description": description,
        "sportType": "bike",
    }.items():
        etree.SubElement(root, tag).text = one_line(text)
    workout = etree.SubElement(root, "workout")
    for block in blocks:
        steady = etree.SubElement(
            workout, "SteadyState", Duration=str(max(round(block.time_s), 1)), Power=f"{block.ftp_frac:.3f}"
        )
        etree.SubElement(steady, "textevent", timeoffset="0", message=one_line(block.message))
    write_bytes(path, etree.tostring(root, encoding="UTF-8", pretty_print=True))
