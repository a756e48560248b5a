"""Whether a change helps a rider, in a sentence, from his rows of a comparison."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from peloton.base.text import clock, listed, percent, signed_clock


class Measure(NamedTuple):
    """A measure's name, how its figures are written, and whether more is better (1) or worse (-1)."""

    words: str
    written: Callable[[float], str]
    better: int


MEASURES = {
    "win": Measure("win", percent, 1),
    "lead": Measure("overall lead", percent, 1),
    "time_won_s": Measure("time won", signed_clock, 1),
    "podium": Measure("podium", percent, 1),
    "top_ten": Measure("top ten", percent, 1),
    "overall_rank": Measure("mean place overall", "{:.1f}".format, -1),
    "rank": Measure("mean place", "{:.1f}".format, -1),
    "gap_s": Measure("mean gap", clock, -1),
    "break": Measure("in the break", percent, 0),
}

_MOST_FIGURES = 3


def effect_on(rows: pd.DataFrame, rival: str | None) -> tuple[str, str]:
    """Say whether B `helps` the rider of these rows, `hurts` him, is `mixed` or `unclear`; and why."""
    name, figures = rows["name"].iloc[0], rows.dropna(subset="a").set_index("measure")
    figures = figures.loc[
        [key for key, measure in MEASURES.items() if measure.better and key in figures.index]
    ]
    gain = (
        np.sign(figures["difference"]) * [MEASURES[key].better for key in figures.index] * ~figures["noise"]
    )

    def worded(keys: "pd.Index[str]") -> str:
        return listed(
            [
                f"{MEASURES[key].words}{f' on {rival}' * (key == 'time_won_s')} "
                f"{' to '.join(MEASURES[key].written(figures[side][key]) for side in 'ab')}"
                for key in keys[:_MOST_FIGURES]
            ]
        )

    gains, losses = figures.index[gain > 0], figures.index[gain < 0]
    if len(gains) and len(losses):
        return "mixed", f"B is a trade for {name}. Better: {worded(gains)}. Worse: {worded(losses)}."
    if len(gains):
        return "helps", f"B helps {name}: {worded(gains)}."
    if len(losses):
        return "hurts", f"B hurts {name}: {worded(losses)}."
    telling = figures.index[(figures["a"] != figures["b"]) | (figures.index == "win")]
    return "unclear", f"B is not shown to help or hurt {name}: {worded(telling)}, which luck could explain."
