"""Many places: the tree of roads that links them, and the table of times between them."""

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from peloton.base.geometry import Plane
from peloton.base.text import distance
from peloton.course.surroundings import Surroundings
from peloton.maps.roadmap import RoadMap
from peloton.plots.common.basemap import draw_basemap, draw_markers, project_km
from peloton.plots.common.labels import draw_name
from peloton.plots.common.style import BLUE, INK, new_page, plain_text
from peloton.raceday.many_places.marshals import PostTree

_TREE, _POST = BLUE, "#f28c1b"
_MOST_NAMED, _MOST_FIGURED = 40, 20


def tree_figure(tree: PostTree, roadmap: RoadMap) -> Figure:
    """Draw the marshals' posts, and the roads that link them, on an A4 map."""
    figure = new_page(
        f"The roads that link {len(tree.posts)} posts", [f"{distance(tree.road_m)} of road"], 0.06
    )
    axes = figure.add_axes((0.06, 0.05, 0.90, 0.84))
    posts = tree.posts[["lat", "lon"]].to_numpy()
    plane = Plane(*posts[0])
    posts_km, *lines_km = (project_km(plane, *line.T) for line in (posts, *tree.lines))
    for colour, width in (("white", 4.6), (_TREE, 2.6)):
        axes.add_collection(LineCollection(lines_km, colors=colour, linewidths=width, capstyle="round"))
    draw_markers(axes, posts_km, "o", _POST, 10)
    draw_basemap(axes, plane, np.vstack([posts_km, *lines_km]), Surroundings(roadmap.dem, roadmap))
    if len(posts) <= _MOST_NAMED:
        for name, at_km in zip(tree.posts["name"], posts_km, strict=True):
            draw_name(axes, plain_text(name[:24]), at_km)
    return figure


def table_figure(table: pd.DataFrame) -> Figure:
    """Draw travel times as a grid of colours, from the place of each row to that of each column.

    `table` has a row for every pair, with `from`, `to` and `time_s`. A pair with no route is blank.
    """
    starts, ends = table["from"].unique(), table["to"].unique()
    minutes = table["time_s"].to_numpy().reshape(len(starts), len(ends)) / 60
    figure = Figure(figsize=(9.5, 8.27), facecolor="white", layout="constrained")
    axes = figure.add_subplot(xlabel="to", ylabel="from")
    axes.set_title("Minutes from place to place", size=16, weight="bold", color=INK, loc="left")
    shown = axes.imshow(minutes, cmap="YlGnBu", vmin=0, interpolation="nearest")
    figure.colorbar(shown, shrink=0.6, label="minutes")
    if max(minutes.shape) <= _MOST_NAMED:
        axes.set_yticks(range(len(starts)), [plain_text(name[:24]) for name in starts], size=9)
        axes.set_xticks(range(len(ends)), [plain_text(name[:24]) for name in ends], size=9, rotation=90)
    if max(minutes.shape) <= _MOST_FIGURED:
        for (row, column), value in np.ndenumerate(minutes):
            colour = "white" if value > 0.55 * shown.get_clim()[1] else INK
            text = "–" if np.isnan(value) else f"{value:.0f}"
            axes.text(column, row, text, size=9, color=colour, ha="center", va="center")
    axes.spines[:].set_visible(False)
    return figure
