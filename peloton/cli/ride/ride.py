"""`peloton ride`: real rides, from the device to a rider file."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from peloton.base.errors import InputError
from peloton.base.files import PICTURES
from peloton.base.text import KMH_PER_MPS, clock, distance, span
from peloton.cli.options.files import require_outputs
from peloton.cli.options.quantities import parse_mass_kg
from peloton.cli.options.ride import Ftp, Mass, RideFile, RiderFile, load_ride
from peloton.cli.output import Json, print_json, print_notes, print_table
from peloton.cli.ride import aero, fit, import_rides, record, review

if TYPE_CHECKING:
    from peloton.ride.ride import Ride
    from peloton.ride.summary import PowerSummary

app = typer.Typer(
    help="Read real rides, learn the rider from them, and record new ones.", no_args_is_help=True
)

_SHOWN_S = (5, 60, 300, 1200, 3600, 10_800)


@app.command()
def info(
    file: RideFile, rider: RiderFile = None, ftp: Ftp = None, mass: Mass = None, as_json: Json = False
) -> None:
    """Show a ride's distance, time, ascent, power and climbs.

    Without a meter, power is estimated. W′ balance uses the rider file, the FTP or the ride's best efforts.
    """
    ride, power = _read(file, rider, ftp, mass)
    facts = _facts(ride, power)
    if as_json:
        print_json(facts)
        return
    print(ride.name + (f", {ride.started:%Y-%m-%d %H:%M} UTC" if ride.started else "") + "\n")
    print_table(["", ""], _rows(facts, power, given=bool(rider or ftp)))
    if facts["climbs"]:
        print()
        headings = ["Climb", ">from km", ">length", ">gradient", ">gain", ">time", ">m/h"]
        headings += [">estimated" if power.estimated else ">power"] if power else []
        print_table(headings, (_climb_row(climb)[: len(headings)] for climb in facts["climbs"]))


@app.command()
def plot(
    file: RideFile,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.png", help="Or .svg or .pdf.")],
    rider: RiderFile = None,
    ftp: Ftp = None,
    mass: Mass = None,
    as_json: Json = False,
) -> None:
    """Draw a ride's map, power curve, profile, speed, power and W′ balance."""
    from peloton.plots.common.style import save_figure
    from peloton.plots.ride import ride_figure

    require_outputs((output, PICTURES))
    ride, power = _read(file, rider, ftp, mass)
    save_figure(ride_figure(ride, power), output)
    if as_json:
        print_json({"file": str(output), **_facts(ride, power)})
    else:
        print(f"Drew {ride.name} in {output}")


app.command("import")(import_rides.import_rides)
app.command()(fit.fit)
app.command()(fit.replay)
app.command()(aero.aero)
app.command()(review.review)
app.command()(record.record)


def _read(
    file: Path, rider: Path | None, ftp: float | None, mass: str | None
) -> tuple["Ride", "PowerSummary | None"]:
    from peloton.formats.racing.rider_file import Athlete
    from peloton.ride.model.bodies import USUAL_MASS_KG, require_mass, supposed_athlete
    from peloton.ride.summary import summarise_power

    if rider and ftp is not None:
        raise InputError("give --rider or --ftp, not both")
    athlete = Athlete.load(rider) if rider else None
    mass_kg = parse_mass_kg(mass) if mass is not None else athlete.total_mass_kg if athlete else USUAL_MASS_KG
    require_mass(mass_kg)
    if ftp is not None:
        athlete = supposed_athlete(ftp, mass_kg, "road")
    ride = load_ride(file)
    print_notes(ride.road.notes if ride.road else ())
    power = summarise_power(ride, athlete, mass_kg)
    if power and power.estimated:
        hint = "; give your own by --mass or --rider" * (mass is None and not rider)
        print_notes([f"power is estimated for {mass_kg:g} kg with the bicycle, alone and in calm air{hint}"])
    return ride, power


def _facts(ride: "Ride", power: "PowerSummary | None") -> dict[str, Any]:
    import numpy as np

    from peloton.ride.summary import ridden_climbs

    beats = ride.columns["heart_rate_bpm"]
    balance_j = power.w_balance_j if power else None
    return {
        "name": ride.name,
        "started": ride.started and ride.started.isoformat(),
        "samples": len(beats),
        "samples_with_position": int(np.isfinite(ride.columns["lat_deg"]).sum()),
        "distance_m": ride.distance_m,
        "elapsed_s": ride.elapsed_s,
        "moving_s": ride.moving_s,
        "ascent_m": ride.ascent_m,
        "mean_power_w": ride.mean_power_w,
        "mean_heart_rate_bpm": float(np.nanmean(beats)) if ride.has("heart_rate_bpm") else None,
        "power": power
        and {
            "estimated": power.estimated,
            "mean_w": power.mean_w,
            "normalised_w": power.normalised_w,
            "work_j": float(power.power_w.sum()),
            "curve": [{"duration_s": each, "power_w": best_w} for each, best_w in power.curve_w.items()],
            "cp_w": power.cp_w,
            "w_prime_j": power.w_prime_j,
            "least_w_balance_j": None if balance_j is None else float(balance_j.min()),
        },
        "climbs": [
            asdict(climb) | {"time_s": time_s, "power_w": power_w}
            for climb, time_s, power_w in ridden_climbs(ride, power)
        ],
        "notes": ride.notes + (ride.road.notes if ride.road else ()),
    }


def _rows(facts: dict[str, Any], power: "PowerSummary | None", given: bool) -> list[tuple[str, str]]:
    distance_m, moving_s, rows = facts["distance_m"], facts["moving_s"], []
    if distance_m is not None:
        rows.append(("Distance", distance(distance_m)))
    if moving_s is not None:
        speed = f", at {KMH_PER_MPS * distance_m / moving_s:.1f} km/h" if distance_m and moving_s else ""
        rows.append(("Moving", f"{clock(moving_s)} of {clock(facts['elapsed_s'])}{speed}"))
    if facts["ascent_m"] is not None:
        rows.append(("Ascent", f"{facts['ascent_m']:,.0f} m"))
    if facts["mean_heart_rate_bpm"]:
        rows.append(("Heart rate", f"{facts['mean_heart_rate_bpm']:.0f} bpm"))
    if power:
        mark = " (estimated)" * power.estimated
        normalised = f", {power.normalised_w:.0f} W normalised" if power.normalised_w else ""
        rows.append(
            (f"Power{mark}", f"{power.mean_w:.0f} W{normalised}, {facts['power']['work_j'] / 1000:,.0f} kJ")
        )
        if bests := [
            f"{power.curve_w[each]:.0f} W for {span(each)}" for each in _SHOWN_S if each in power.curve_w
        ]:
            rows.append((f"Best{mark}", ", ".join(bests)))
    if power and power.w_prime_j:
        least_j = facts["power"]["least_w_balance_j"]
        basis = f"at a CP of {power.cp_w:.0f} W" + " (judged from this ride alone)" * (not given)
        doubt = "; below zero means that CP or W′ is higher" * (given and least_j < -50)
        rows.append(
            (
                f"W′ balance{mark}",
                f"down to {least_j / 1000:.1f} of {power.w_prime_j / 1000:.1f} kJ, {basis}{doubt}",
            )
        )
    return [
        *rows,
        ("Samples", f"{facts['samples']:,}, of which {facts['samples_with_position']:,} have a position"),
    ]


def _climb_row(climb: dict[str, Any]) -> list[str]:
    time_s = climb["time_s"]
    return [
        f"cat. {climb['category']}",
        f"{climb['start_m'] / 1000:.1f}",
        f"{(climb['end_m'] - climb['start_m']) / 1000:.1f} km",
        f"{climb['grade_frac']:.1%}",
        f"{climb['gain_m']:,.0f} m",
        clock(time_s) if time_s else "",
        f"{3600 * climb['gain_m'] / time_s:,.0f}" if time_s else "",
        "" if climb["power_w"] is None else f"{climb['power_w']:.0f} W",
    ]
