"""Names on a map, each put where it covers no other, and as little as possible of the lines."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.patheffects import withStroke
from matplotlib.text import Annotation, Text
from matplotlib.transforms import Bbox
from numpy.typing import ArrayLike

from peloton.base.arrays import Floats
from peloton.plots.common.style import INK

HALO = [withStroke(linewidth=2.5, foreground="white")]

_SIDES = np.array([(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)])
_GAPS_PT = (5.0, 13.0, 24.0, 38.0)  # from a point to its name; beyond the first, a line leads there
_CLEAR_PT = 1.2
_ON_A_LINE, _EACH_STEP_OUT = 3.0, 2.0  # what a place loses by, in the order of `_SIDES`
_LINE_STEP_PT = 2.0


class _Label(Annotation):
    """A name that finds its own place. A `spare` one is left out if none is free."""

    spare = False
    on_the_spot = False


def draw_name(axes: Axes, text: str, point: ArrayLike, *, spare: bool = False, **style: Any) -> None:
    """Write beside a point, in bold with a white halo unless `style` says otherwise.

    Names are placed in the order given, but the `spare` ones last, and those only where there is room.
    """
    usual: dict[str, Any] = {"size": 9, "weight": "bold", "color": INK, "path_effects": HALO}
    _add(axes, text, point, usual | style).spare = spare


def draw_badge(axes: Axes, text: str, point: ArrayLike, colour: str, *, spare: bool = False) -> None:
    """Put a few letters on a coloured plate: on a point, or beside it if that is taken."""
    badge = _add(axes, text, point, badge_style(colour))
    badge.spare, badge.on_the_spot = spare, True


def badge_style(colour: str) -> dict[str, Any]:
    """How `Axes.text` writes a badge."""
    plate = {"boxstyle": "round,pad=0.28", "facecolor": colour, "edgecolor": "white", "linewidth": 0.8}
    return {"color": "white", "size": 7.5, "weight": "bold", "bbox": plate, "ha": "center", "va": "center"}


def _add(axes: Axes, text: str, point: ArrayLike, style: dict[str, Any]) -> _Label:
    if not any(isinstance(artist, _Placer) for artist in axes.artists):
        axes.add_artist(_Placer())
    leader = {"arrowstyle": "-", "linewidth": 0.6, "color": INK, "shrinkA": 0, "shrinkB": 1}
    style |= {
        "ha": "center",
        "va": "center",
        "zorder": 7,
        "arrowprops": leader,
        "textcoords": "offset points",
    }
    east, north = np.asarray(point, float)
    label = _Label(text, (east, north), (0, 0), **style)
    axes.add_artist(label).set_clip_on(False)
    return label


class _Placer(Artist):
    """Places the labels of its axes as they are drawn, when the frame and the legend are settled."""

    zorder = -1

    def draw(self, renderer: RendererBase) -> None:
        axes, scale = self.axes, float(np.asarray(renderer.points_to_pixels(1.0)))
        assert isinstance(axes, Axes)
        labels = [text for text in axes.texts if isinstance(text, _Label)]
        taken, lines = _taken(axes, renderer, scale), _line_points(axes, scale)
        named = {label.get_text() for label in labels if not label.spare}
        for label in sorted(labels, key=lambda label: label.spare):
            label.set_visible(True)
            label.xyann = (0, 0)
            label.update_positions(renderer)
            half = np.array(Text.get_window_extent(label, renderer).size) / 2 + scale * (
                _CLEAR_PT + 2 * label.on_the_spot
            )
            offsets, steps_out = _offsets(label, half, scale)
            middles = axes.transData.transform(label.xy) + offsets
            boxes = np.hstack([middles - half, middles + half])
            inside = ((boxes[:, :2] >= axes.bbox.min) & (boxes[:, 2:] <= axes.bbox.max)).all(axis=1)
            clashes = _overlaps(boxes, taken).sum(axis=1) + 2 * ~inside
            crossed = _overlaps(boxes, np.hstack([lines, lines])).any(axis=1) * (not label.on_the_spot)
            best = np.lexsort((_ON_A_LINE * crossed + _EACH_STEP_OUT * steps_out, clashes))[0]
            if label.spare and (clashes[best] or label.get_text() in named):
                label.set_visible(False)
                continue
            label.xyann = tuple(offsets[best] / scale)
            assert label.arrow_patch
            label.arrow_patch.set_visible(bool(steps_out[best]) and not label.spare)
            taken = np.vstack([taken, boxes[best]])


def _offsets(label: _Label, half: Floats, scale: float) -> tuple[Floats, Floats]:
    """Where a label's middle may lie from its point, in pixels, and how many steps out each place is."""
    gaps_pt = _GAPS_PT[: 1 if label.on_the_spot else 2] if label.spare else _GAPS_PT
    rings = [
        _SIDES * half + _SIDES / np.linalg.norm(_SIDES, axis=1)[:, None] * gap * scale for gap in gaps_pt
    ]
    rings = [np.zeros((1, 2))] * label.on_the_spot + rings
    return np.vstack(rings), np.repeat(np.arange(len(rings), dtype=float), [len(ring) for ring in rings])


def _overlaps(boxes: Floats, others: Floats) -> Any:
    """By box and other box, whether they share any room. Each is left, bottom, right and top."""
    return ((boxes[:, None, :2] < others[:, 2:]) & (boxes[:, None, 2:] > others[:, :2])).all(axis=2)


def _taken(axes: Axes, renderer: RendererBase, scale: float) -> Floats:
    """The boxes of the legend, of all fixed text and of every marker."""
    fixed: list[Any] = [text for text in axes.texts if text.get_text() and not isinstance(text, _Label)]
    extents: list[Bbox] = [
        one.get_window_extent(renderer) for one in filter(None, [*fixed, axes.get_legend()])
    ]
    boxes = [np.reshape([extent.extents for extent in extents], (-1, 4))]
    for line in (line for line in axes.lines if line.get_marker() != "None"):
        points, half = line.get_transform().transform(line.get_xydata()), line.get_markersize() * scale / 2
        boxes.append(np.hstack([points - half, points + half]))
    return np.vstack(boxes)


def _line_points(axes: Axes, scale: float) -> Floats:
    """Points of the lines that were plotted, in pixels, thinned to one in each small square."""
    drawn = [
        line.get_transform().transform(line.get_xydata())
        for line in axes.lines
        if line.get_marker() == "None"
    ]
    step = _LINE_STEP_PT * scale
    return np.asarray(step * np.unique(np.rint(np.vstack([np.empty((0, 2)), *drawn]) / step), axis=0))
