"""`peloton ride fit` and `peloton ride replay`: learn a rider, and put that rider to the test."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from peloton.base.errors import InputError, require_range
from peloton.base.files import PICTURES, require_output
from peloton.base.text import KMH_PER_MPS, clock, listed, one_line, span
from peloton.cli.options.files import Outputs, output_option, require_outputs, write_outputs
from peloton.cli.options.quantities import parse_mass_kg
from peloton.cli.options.ride import (
    FromKm,
    NeededMass,
    Position,
    RideFile,
    Sources,
    ToKm,
    load_ride,
    read_sources,
)
from peloton.cli.output import Json, print_json, print_notes, print_table

if TYPE_CHECKING:
    from peloton.ride.fit.rider import Fit
    from peloton.ride.ride import Ride

_NUMBERS = {
    "cp_w": ("CP", "{:.0f}", "W"),
    "w_prime_j": ("W′", "{:,.0f}", "J"),
    "peak_w": ("Peak power", "{:,.0f}", "W"),
    "cda_m2": ("CdA, road", "{:.3f}", "m²"),
    "tt_cda_m2": ("CdA, time trial", "{:.3f}", "m²"),
    "crr": ("Crr", "{:.4f}", ""),
}


def fit(
    sources: Sources,
    mass: NeededMass,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="RIDER.toml", help="Write a rider file, or update one.")
    ] = None,
    position: Annotated[
        Position, Option(case_sensitive=False, help="The one that these rides were in.")
    ] = Position.road,
    weeks: Annotated[
        float, Option(metavar="N", help="In a folder or a zip, use the last N weeks of rides.")
    ] = 8,
    name: Annotated[str | None, Option(metavar="TEXT", help="The rider's name in a race.")] = None,
    from_km: FromKm = None,
    to_km: ToKm = None,
    as_json: Json = False,
) -> None:
    """Find a rider's CdA, Crr, CP, W′ and peak power, and each ride's wind."""
    from peloton.formats.racing.rider_file import Athlete
    from peloton.ride.fit.rider import fit_rider, merged

    if output:  # it is read too, if it exists
        require_output(output, (".toml",))
    mass_kg = parse_mass_kg(mass)
    require_range("--weeks", weeks, 0.1, 10_000)
    try:
        old = Athlete.load(output) if output and output.is_file() and output.stat().st_size else None
    except InputError as error:
        raise InputError(f"{error} (it exists, so it would be updated; or name a new file)") from error
    rides = _rides(sources, weeks)
    found = fit_rider(rides, total_mass_kg=mass_kg, position=position.value, from_km=from_km, to_km=to_km)
    if output:
        athlete, notes = merged(old, found.athlete) if old else (replace(found.athlete, name=output.stem), [])
        replace(athlete, name=name or athlete.name).save(output)
        print_notes(notes)
    if as_json:
        numbers = asdict(found.athlete)
        del numbers["name"], numbers["tt_cda_m2"], numbers["yaw_factors"]
        numbers["cda_m2"] = found.athlete.cda_m2 or found.athlete.tt_cda_m2
        numbers["uncertainty"] = {key.removeprefix("tt_"): sd for key, sd in numbers["uncertainty"].items()}
        efforts = [
            {key: getattr(each, key) for key in ("duration_s", "power_w", "ride", "at_m")}
            for each in found.efforts
        ]
        print_notes(found.warnings)
        print_json(numbers | {"position": position.value, "efforts": efforts, "warnings": found.warnings})
        return
    _print_fit(found, rides)
    print(
        f"\nWrote {output}. Next: peloton pace COURSE --rider {output}"
        if output
        else "\n-o RIDER.toml saves this rider."
    )


def _rides(sources: list[Path], weeks: float) -> list["Ride"]:
    from peloton.ride.library import is_collection, recent

    if len(sources) == 1 and not is_collection(sources[0]):
        return [load_ride(sources[0])]
    library = read_sources(sources)
    print_notes(map(one_line, library.unreadable))
    metered = [entry for entry in library.entries if entry.mean_power_w]
    if library.others and not library.entries:
        raise InputError(f"{one_line(library.others[0])}; name a ride")
    if not metered:
        raise InputError(
            f"{listed(list(map(str, sources)))}: no ride has power; without a meter, use `peloton pace --ftp`"
        )
    lately = recent(metered, weeks)
    chosen = [entry for entry in metered if entry in lately or entry.file in sources]
    passed = [entry for entry in metered if entry not in chosen]
    undated = sum(not entry.is_dated for entry in passed)
    left_out = {
        "of another kind or sport": len(library.others),
        "with no sound date (name such a file to use it)": undated,
        "duplicate": len(library.duplicates),
        "without power": len(library.entries) - len(metered),
        f"over {weeks:g} weeks before the newest (--weeks takes more)": len(passed) - undated,
    }
    if others := [f"{count} {what}" for what, count in left_out.items() if count]:
        print_notes([f"fitted {len(chosen)} of the rides, and left out {listed(others)}"])
    if not any(entry.is_dated for entry in metered):
        print_notes(["no ride has a date, so --weeks cannot choose among them"])
    print_notes(f"{entry.name}: {note}" for entry in chosen for note in entry.notes)
    return [entry.load() for entry in chosen]


def _print_fit(found: "Fit", rides: list["Ride"]) -> None:
    from peloton.ride.fit.part import ride_key

    athlete, names = found.athlete, {ride_key(ride): ride.name for ride in rides}
    print_table(
        ["", ">", "", ""],
        (
            [title, form.format(getattr(athlete, key)), "± " + form.format(athlete.uncertainty[key]), unit]
            for key, (title, form, unit) in _NUMBERS.items()
            if getattr(athlete, key)
        ),
    )
    print()
    rows = (
        [span(each.duration_s), f"{each.power_w:.0f} W", f"{each.at_m / 1000:.1f}", each.ride]
        for each in found.efforts
    )
    print_table([">Best effort", ">power", ">from km", "ride"], rows)
    print("CP and W′ are what these efforts prove. If none was all-out, yours are higher.")
    if athlete.rides:
        print()
        rows = (
            [
                names[day.ride],
                f"{day.wind_mps * KMH_PER_MPS:.0f} ± {day.wind_sd_mps * KMH_PER_MPS:.0f} km/h",
                f"{day.wind_from_deg:.0f}°",
                f"{day.mass_frac * athlete.total_mass_kg:.0f} kg",
                f"{day.handling:.2f}",
            ]
            for day in athlete.rides
        )
        print_table(["Ride", ">wind at 10 m", ">from", ">climbed as", ">handling"], rows)
    if found.warnings:
        print("", *(f"Warning: {warning}." for warning in found.warnings), sep="\n")


def replay(
    file: RideFile,
    rider: Annotated[Path, Option(metavar="RIDER.toml", help="As `peloton ride fit` writes it.")],
    from_km: FromKm = None,
    to_km: ToKm = None,
    outputs: Annotated[Outputs, output_option("a picture")] = None,
    as_json: Json = False,
) -> None:
    """Put a ride's power through the physics, and compare the predicted time with the real one."""
    from peloton.formats.racing.rider_file import Athlete
    from peloton.ride.fit.replay import replay as replay_ride

    require_outputs((outputs, PICTURES))
    athlete = Athlete.load(rider)
    result = replay_ride(load_ride(file), athlete, from_km=from_km, to_km=to_km)
    print_notes(result.notes)
    if outputs:
        from peloton.plots.ride import replay_figure

        write_outputs(outputs, figure=lambda: replay_figure(result))
    length_m = float(result.along_m[-1] - result.along_m[0])
    if as_json:
        print_json(
            {"distance_m": length_m}
            | {key: getattr(result, key) for key in ("actual_s", "predicted_s", "error_frac", "notes")}
        )
        return
    print(f"{result.ride.name}: {length_m / 1000:.1f} km, stops left out\n")
    rows = (("Ridden", result.actual_s, ""), ("Predicted", result.predicted_s, f"{result.error_frac:+.1%}"))
    print_table(
        ["", ">", ">", ">"],
        (
            [what, clock(time_s), f"{KMH_PER_MPS * length_m / time_s:.1f} km/h", miss]
            for what, time_s, miss in rows
        ),
    )
