"""`peloton marshals`: the least road that links some posts."""

from pathlib import Path
from typing import Annotated

from typer import Option

from peloton.base.errors import NoAnswerError
from peloton.base.files import PICTURES, TABLES
from peloton.base.text import distance, listed
from peloton.cli.options.course import Close, Dem, MapSource, Travel, load_map, one_list
from peloton.cli.options.files import Outputs, output_option, require_outputs, write_outputs
from peloton.cli.output import Json, console, json_rows, print_json, print_notes, print_table


def marshals(
    source: MapSource,
    post: Annotated[
        list[str] | None, Option(metavar="PLACE", help="A name on the map, or LAT,LON; repeatable.")
    ] = None,
    posts: Annotated[
        Path | None, Option(metavar="FILE", help="A CSV of name, lat and lon, or a GPX of waypoints.")
    ] = None,
    mode: Travel = "car",
    close: Close = None,
    dem: Dem = None,
    outputs: Annotated[Outputs, output_option("the links (.csv, .parquet) or a map")] = None,
    as_json: Json = False,
) -> None:
    """Link marshal posts by the least road: a minimum spanning tree."""
    from peloton.plots.many_places import tree_figure
    from peloton.raceday.many_places.marshals import marshals as link_posts

    require_outputs((outputs, TABLES + PICTURES), reading=[posts])
    places, roadmap = one_list("--post", post, posts), load_map(source, dem, close)
    tree = link_posts(roadmap, places, mode=mode)
    print_notes(tree.notes)
    write_outputs(outputs, table=tree.links, figure=lambda: tree_figure(tree, roadmap))
    if as_json:
        tables = {"links": json_rows(tree.links), "posts": json_rows(tree.posts)}
        print_json(
            {"road_m": tree.road_m, **tables, "lines": [line.round(7).tolist() for line in tree.lines]}
        )
    else:
        console().print(f"{len(tree.posts)} posts are linked by {distance(tree.road_m)} of road\n")
        rows = ((start, end, f"{length_m / 1000:.2f}") for start, end, length_m in tree.links.to_numpy())
        print_table(["from", "to", ">km"], rows)
    if apart := tree.posts["name"][tree.posts["group"] != tree.posts["group"].mode()[0]].tolist():
        raise NoAnswerError(f"no open road links {listed(apart)} to the other posts")
