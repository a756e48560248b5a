"""`peloton ride import`: the rides on a device, in a folder or in an export."""

from pathlib import Path
from typing import Annotated

from typer import Option

from peloton.base.errors import InputError
from peloton.base.text import clock, counted, listed, one_line
from peloton.cli.options.ride import Sources, read_sources
from peloton.cli.output import Json, print_json, print_notes, print_table


def import_rides(
    sources: Sources,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FOLDER", help="Copy the rides that it lacks into this folder."),
    ] = None,
    as_json: Json = False,
) -> None:
    """List every ride once, say what could not be read, and copy the new ones."""
    from peloton.ride.library import copy_into

    library = read_sources(sources)
    print_notes(map(one_line, library.unreadable))
    if not library.entries:
        raise InputError(f"{listed(list(map(str, sources)))}: holds no ride that can be read")
    copies = copy_into(output, library.entries) if output else []
    if as_json:
        rides = [
            {
                "file": str(entry.file),
                "name": entry.name,
                "started": entry.started and entry.started.isoformat(),
                **{key: getattr(entry, key) for key in ("distance_m", "elapsed_s", "mean_power_w", "notes")},
            }
            for entry in library.entries
        ]
        print_json(
            {
                "rides": rides,
                "duplicates": [{"file": str(file), "of": str(kept)} for file, kept in library.duplicates],
                "unreadable": library.unreadable,
                "not_rides": library.others,
                "copied": list(map(str, copies)),
            }
        )
        return
    print_notes(
        one_line(f"skipped {file}, the same ride as {kept.name}") for file, kept in library.duplicates
    )
    print_table(
        ["Date", ">km", ">Time", ">Power", "File", ""],
        (
            [
                f"{entry.started:%Y-%m-%d}" if entry.started else "",
                f"{entry.distance_m / 1000:.1f}" if entry.distance_m else "",
                clock(entry.elapsed_s) if entry.elapsed_s else "",
                f"{entry.mean_power_w:.0f} W" if entry.mean_power_w else "",
                one_line(entry.file.name),
                "; ".join(entry.notes),
            ]
            for entry in library.entries
        ),
    )
    tally = [
        counted(len(library.entries), "ride"),
        counted(len(library.duplicates), "duplicate"),
        f"{len(library.unreadable)} unreadable",
    ]
    tally += [f"{counted(len(library.others), 'file')} of other kinds or sports"] * bool(library.others)
    done = f"Copied {len(copies)} new into {output}." if output else "-o FOLDER copies them."
    print(f"\n{', '.join(tally)}. {done}")
