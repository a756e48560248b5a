"""`peloton rate`: learn a start list's riders from past results."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import peloton
from peloton.base.text import counted
from peloton.cli.options.files import require_outputs
from peloton.cli.output import Json, json_rows, print_json, print_notes, print_table

if TYPE_CHECKING:
    import pandas as pd

_SHOWN = 8
_TITLES = {
    **{"sprinting": "Sprint", "punch": "Short hills", "climbing": "Climbs"},
    **{"time_trial": "Time trial", "cobbles": "Cobbles", "attacking": "From the break"},
}


def rate(
    field: Annotated[str, Option(metavar="START_LIST", help="Who starts: a CSV file or a spreadsheet.")],
    results: Annotated[
        list[str] | None, Argument(metavar="RESULTS...", help="Files or folders of past results.")
    ] = None,
    on: Annotated[
        str | None, Option(metavar="DATE", help="The day of the race. Nothing from that day on is used.")
    ] = None,
    level: Annotated[
        str | None, Option("--level", metavar="LEVEL", help="worldtour, women, elite or club.")
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE.csv", help="Write the rated start list.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Learn each rider from past results, and write a start list to race. Try: rate season --field season"""
    require_outputs((output, (".csv",)), reading=[field, *(results or ())])
    rated = peloton.rate(results or (), field=field, on=on, level=level)
    print_notes(rated.notes)
    if output:
        rated.field.save(output)
    if as_json:
        print_json({"races": rated.races, "riders": json_rows(rated.riders)})
        return
    print(f"Rated {counted(len(rated.riders), 'rider')} from {counted(rated.races, 'race')}.")
    print("The middle starter's skill is 0. With 1 more than a rival, a rider beats him about 3 times in 4.")
    print("After each skill, ± says how unsure it is.")
    for skills in ([*_TITLES][:3], [*_TITLES][3:]):
        print()
        best = zip(*(_best(rated.riders, skill) for skill in skills), strict=True)
        print_table(
            [cell for skill in skills for cell in (_TITLES[skill], ">")], (sum(row, ()) for row in best)
        )
    if output:
        print(f"\nWrote {output}; race it with --field {output}")


def _best(riders: "pd.DataFrame", skill: str) -> list[tuple[str, str]]:
    best = riders.nlargest(_SHOWN, skill)[["name", skill, f"{skill}_sd"]]
    return [(name, f"{mean:.1f} ±{sd:.1f}") for name, mean, sd in best.to_numpy()]
