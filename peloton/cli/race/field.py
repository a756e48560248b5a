"""`peloton field`: show a field, or write it as a start list to edit."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import peloton
from peloton.cli.options.files import require_outputs
from peloton.cli.options.race import Riders
from peloton.cli.output import Json, print_json, print_notes, print_table


def field(
    source: Annotated[
        str, Argument(metavar="FIELD", help="worldtour, women, club, or a start list.")
    ] = "worldtour",
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE.csv", help="Write the start list.")
    ] = None,
    riders: Riders = None,
    as_json: Json = False,
) -> None:
    """Show a field with every rider's numbers filled in, or write it as a start list."""
    require_outputs((output, (".csv",)))
    loaded = peloton.Field.load(source, riders=riders)
    print_notes(loaded.notes)
    if output:
        loaded.save(output)
    if as_json:
        print_json({"riders": [asdict(rider) for rider in loaded.riders]})
    elif output:
        print(f"Wrote {len(loaded.riders)} riders to {output}")
    else:
        rows = [
            (
                *(rider.bib, rider.name, rider.team, rider.type),
                *(f"{rider.mass_kg:.1f}", f"{rider.cp_w:.0f}", f"{rider.cp_w / rider.mass_kg:.2f}"),
                *(f"{rider.w_prime_j / 1000:.1f}", f"{rider.peak_w:.0f}", f"{rider.cda_m2:.3f}"),
            )
            for rider in loaded.riders
        ]
        print_table(
            [">Bib", "Rider", "Team", "Type", ">kg", ">CP W", ">W/kg", ">W′ kJ", ">Peak W", ">CdA m²"], rows
        )
