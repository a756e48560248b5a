"""A batch as one page that needs no other file, no script and no network."""

import base64
import io
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from peloton.analysis.odds import ENDINGS, PLACINGS, Odds, timetable_lines
from peloton.analysis.questions import OVERALL_PLACINGS
from peloton.base.files import PAGES, FilePath, require_output
from peloton.base.text import KMH_PER_MPS
from peloton.plots.common.style import letters_may_be_missing
from peloton.plots.odds import moves_figure, winning_times_figure
from peloton.plots.pages.render import write_page


def write_report(odds: Odds, path: FilePath, *, watch_command: str = "") -> None:
    """Write a batch as one HTML page, with its tables and plots.

    Args:
        odds: What `odds` gave.
        path: A file whose name ends in .html.
        watch_command: Shown as the way to watch the race of a seed, such as `peloton watch classic`.
    """
    require_output(Path(path), PAGES)
    distance_m = odds.setting.distance_m
    write_page(
        Path(path),
        "batch_report.html",
        odds=odds,
        setting=odds.setting,
        endings=ENDINGS,
        placings=PLACINGS,
        overall_placings=OVERALL_PLACINGS,
        breaks=odds.riders["break_probability"].notna().any(),
        speed_kmh=distance_m and distance_m / odds.winner_time_s["median"] * KMH_PER_MPS,
        timetable=timetable_lines(odds),
        moves_picture=_embedded(moves_figure(odds)) if len(odds.decisive_moves) else None,
        times_picture=_embedded(winning_times_figure(odds)) if len(odds.winning_times) else None,
        watch_command=watch_command,
    )


def _embedded(figure: Figure) -> str:
    drawing = io.BytesIO()
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": ""}), letters_may_be_missing():
        figure.savefig(drawing, format="svg", metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(drawing.getvalue()).decode()
