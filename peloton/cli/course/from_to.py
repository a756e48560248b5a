"""`peloton from-to`: the time and distance between every two of many places."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from peloton.base.files import PICTURES, TABLES
from peloton.base.text import clock
from peloton.cli.options.course import Close, Dem, MapSource, Travel, load_map, one_list
from peloton.cli.options.files import Outputs, output_option, require_outputs, write_outputs
from peloton.cli.output import Json, console, json_rows, print_json, print_notes, print_table

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

_MOST_SHOWN, _COLUMN_WIDTH = 40, 9


def from_to(
    source: MapSource,
    place: Annotated[
        list[str] | None, Option(metavar="PLACE", help="A name on the map, or LAT,LON; repeatable.")
    ] = None,
    places: Annotated[
        Path | None, Option(metavar="FILE", help="A CSV of name, lat and lon, or a GPX of waypoints.")
    ] = None,
    mode: Travel = "car",
    shortest: Annotated[bool, Option("--shortest", help="The least length, not the least time.")] = False,
    close: Close = None,
    dem: Dem = None,
    device: Annotated[
        Literal["auto", "cpu", "gpu"], Option(help="auto takes a GPU, if there is one, for a large table.")
    ] = "auto",
    jobs: Annotated[int | None, Option(metavar="N", help="Threads; one for each core by default.")] = None,
    outputs: Annotated[Outputs, output_option("the table (.csv, .parquet) or a picture")] = None,
    as_json: Json = False,
) -> None:
    """Tabulate the time and distance from each of many places to each other."""
    from peloton.raceday.many_places.from_to import from_to

    given = one_list("--place", place, places)
    require_outputs((outputs, TABLES + PICTURES), reading=[places])
    cost: Literal["length", "time"] = "length" if shortest else "time"
    table = from_to(load_map(source, dem, close), given, mode=mode, cost=cost, device=device, jobs=jobs)
    print_notes(table.attrs["notes"])
    write_outputs(outputs, table=table, figure=lambda: _figure(table))
    if missing := int(table["time_s"].isna().sum()):
        print_notes([f"{missing:,} of {len(table):,} pairs have no route"])
    if as_json:
        print_json({"device": table.attrs["device"], "routes": json_rows(table)})
    else:
        _print(table, bool(outputs))


def _figure(table: "pd.DataFrame") -> "Figure":
    from peloton.plots.many_places import table_figure

    return table_figure(table)


def _print(table: "pd.DataFrame", written: bool) -> None:
    """In blocks of as many columns as fit."""
    names = table["from"].unique()
    if len(names) > _MOST_SHOWN:
        hint = "" if written else "; write them with -o FILE.csv"
        console().print(f"{len(table):,} routes between {len(names):,} places{hint}")
        return
    labels = [f"{number:>2} {name[:22]}" for number, name in enumerate(names, 1)]
    fit = max((console().width - max(map(len, labels))) // _COLUMN_WIDTH, 1)
    for title, key, words in (("time", "time_s", clock), ("km", "distance_m", lambda m: f"{m / 1000:.1f}")):
        values = table[key].to_numpy().reshape(len(names), -1)
        for first in range(0, len(names), fit):
            numbers = range(first + 1, min(first + fit, len(names)) + 1)
            cells = (
                ["–" if math.isnan(v) else words(v) for v in row] for row in values[:, first : first + fit]
            )
            rows = ([label, *row] for label, row in zip(labels, cells, strict=True))
            print_table([f"{title}, from", *(f">to {number}" for number in numbers)], rows)
            print()
