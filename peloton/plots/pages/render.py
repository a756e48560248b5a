"""Pages from the templates in this folder. Whatever a user wrote stays text."""

from pathlib import Path

import jinja2
import pandas as pd

from peloton.base.text import KMH_PER_MPS, clock, length, percent, percent_range, signed_clock
from peloton.formats.common.files import write_bytes


def write_page(path: Path, template: str, **values: object) -> None:
    """Fill a template of this folder with `values`, escaped, and write it to `path`."""
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {
        "percent": percent,
        "percent_range": percent_range,
        "clock": clock,
        "kmh": lambda speed_mps: speed_mps * KMH_PER_MPS,
        "length_text": length,
        "signed_clock": signed_clock,
    }
    pages.tests["given"] = pd.notna
    write_bytes(path, pages.get_template(template).render(values).encode(errors="replace"))
