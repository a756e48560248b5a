"""What all figures share: colours, plain axes, and saving."""

import os
import textwrap
import warnings
from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from peloton.base.files import PICTURES, require_output, whole_file

INK, FAINT_INK, RULE = "#1d2330", "#667085", "#d9dde5"

_DOTS_PER_INCH = 150


def plain_text(text: str) -> str:
    """A user's text, escaped so that matplotlib does not read `$...$` as a formula."""
    return text.replace("$", r"\$")


def shortened(text: str, width: int) -> str:
    return plain_text(text if len(text) <= width else textwrap.wrap(text, width - 1)[0] + "…")


def quiet_axes(axes: Axes) -> None:
    """Faint rules across, and no frame but the base line."""
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.spines["bottom"].set_color(INK)
    axes.tick_params(colors=FAINT_INK, labelsize=9, left=False)
    axes.grid(axis="y", color=RULE, linewidth=0.6)
    axes.set_axisbelow(True)


def save_figure(figure: Figure, path: str | os.PathLike[str]) -> None:
    """Write a figure whole, in the format that the extension names."""
    ending = Path(path).suffix.lower()
    require_output(Path(path), PICTURES)
    with whole_file(path) as draft, matplotlib.rc_context({"pdf.fonttype": 42}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")  # the picture shows a box for the letter
        figure.savefig(draft, format=ending[1:], dpi=_DOTS_PER_INCH)
