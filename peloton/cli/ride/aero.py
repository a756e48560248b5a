"""`peloton ride aero`: the field test of drag."""

import re
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from peloton.base.errors import InputError
from peloton.base.files import PICTURES
from peloton.base.text import KMH_PER_MPS, clock
from peloton.cli.options.files import Outputs, output_option, require_outputs, write_outputs
from peloton.cli.options.quantities import parse_mass_kg, parse_plain, parse_temperature_c
from peloton.cli.options.race import WIND_HELP, parse_wind
from peloton.cli.options.ride import NeededMass, load_ride
from peloton.cli.output import Json, print_json, print_notes, print_table
from peloton.cli.ride.prose import print_warnings, say

if TYPE_CHECKING:
    from peloton.ride.aero.field_test import AeroTest
    from peloton.ride.aero.runs import Laps

_COLUMNS = ("name", "setup", "cda_m2", "cda_sd_m2", "used_s", "speed_mps", "power_w")
_AIR_COLUMNS = ("wind_mps", "wind_from_deg", "air_density_kgpm3")


def aero(
    files: Annotated[
        list[Path],
        Argument(metavar="FILE", help="A ride for each run, in the order ridden.", show_default=False),
    ],
    mass: NeededMass,
    setups: Annotated[str | None, Option(metavar="A,B,B,A", help="The set-up of each run.")] = None,
    laps: Annotated[
        str | None,
        Option(metavar="2,4,6|all", help="The runs are these laps, as the lap button marked them."),
    ] = None,
    km: Annotated[
        list[str] | None, Option(metavar="FROM-TO", help="Or a run is these kilometres; repeatable.")
    ] = None,
    crr: Annotated[
        str | None, Option(metavar="X", help="Rolling resistance; by default it is fitted.")
    ] = None,
    wind: Annotated[
        str | None, Option(metavar="MPS@DEGREES", help=f"{WIND_HELP} By default it is fitted.")
    ] = None,
    temperature: Annotated[
        list[str] | None, Option(metavar="C", help="Once, or once for each run; by default the device's.")
    ] = None,
    air_density: Annotated[list[str] | None, Option(metavar="KG/M3", help="Likewise, in its place.")] = None,
    velodrome: Annotated[
        bool, Option("--velodrome", help="Level and still, whatever the device recorded.")
    ] = False,
    outputs: Annotated[Outputs, output_option("the runs (.csv) or the virtual-elevation plot")] = None,
    as_json: Json = False,
) -> None:
    """Find the CdA of runs on a loop, an out-and-back or a velodrome, and whether two set-ups differ."""
    from peloton.ride.aero.field_test import aero_test
    from peloton.ride.aero.runs import MOST_RUNS

    require_outputs((outputs, (".csv", *PICTURES)), reading=files)
    if len(files) > MOST_RUNS:
        raise InputError(f"a test takes up to {MOST_RUNS} files")
    wind_mps, wind_from_deg = (None, 0.0) if wind is None else parse_wind(wind)
    test = aero_test(
        map(load_ride, files),
        total_mass_kg=parse_mass_kg(mass),
        setups=_setups(setups or ""),
        laps=_laps(laps),
        stretches_km=[*map(_stretch_km, km or ())],
        crr=None if crr is None else parse_plain(crr, "--crr"),
        wind_mps=wind_mps,
        wind_from_deg=wind_from_deg,
        temperature_c=[*map(parse_temperature_c, temperature or ())],
        air_density_kgpm3=[parse_plain(text, "--air-density") for text in air_density or ()],
        velodrome=velodrome,
    )
    print_notes(test.notes)
    runs = [{key: getattr(run, key) for key in (*_COLUMNS, *_AIR_COLUMNS)} for run in test.runs]
    if outputs:
        import pandas as pd

        from peloton.plots.aero import aero_figure

        write_outputs(outputs, table=pd.DataFrame(runs), figure=lambda: aero_figure(test))
    if not as_json:
        _print_test(test)
        return
    print_notes(test.warnings)
    differences = [
        asdict(each) | {key: getattr(each, key) for key in ("can_be_told", "power_w", "verdict")}
        for each in test.differences
    ]
    means = [{"setup": name, "cda_m2": cda_m2} for name, cda_m2 in test.setups.items()]
    others = {key: getattr(test, key) for key in ("crr", "crr_sd", "warnings", "notes")}
    print_json({"runs": runs, "setups": means, "differences": differences} | others)


def _setups(text: str) -> list[str]:
    """Names between commas, or between spaces; or a letter for each run, as in ABBA."""
    if re.search("[,;]", text):
        return re.split("[,;]", text)
    return list(text) if re.fullmatch("[A-H]+", text) else text.split()


def _laps(text: str | None) -> "Laps":
    if text is None:
        return None
    if text.strip().lower() == "all":
        return "all"
    spans = [
        re.fullmatch(r"(\d{1,4})(?:[-–](\d{1,4}))?", part) for part in re.split(r"[,;\s]+", text.strip())
    ]
    laps = [lap for span in spans if span for lap in range(int(span[1]), int(span[2] or span[1]) + 1)]
    if not (all(spans) and len(laps) == len(set(laps)) >= len(spans)):
        raise InputError(f"--laps takes `all`, or each lap's number once, as 2,4,6 or 2-5; not {text!r:.40}")
    return laps


def _stretch_km(text: str) -> tuple[float, float]:
    if len(ends := re.split("[-–]", text)) != 2:
        raise InputError(f"--km takes the start and the end of a run, as 2.5-8, not {text!r:.40}")
    return parse_plain(ends[0], "--km"), parse_plain(ends[1], "--km")


def _print_test(test: "AeroTest") -> None:
    windy = any(round(run.wind_mps * KMH_PER_MPS) for run in test.runs)
    headings = [
        "Run",
        "Set-up",
        ">CdA, m²",
        "",
        ">Fitted",
        ">km/h",
        ">Power",
        *[">Wind, km/h", ">from"] * windy,
    ]
    rows = (
        [
            run.name,
            run.setup,
            f"{run.cda_m2:.4f}",
            f"± {run.cda_sd_m2:.4f}",
            clock(run.used_s),
            f"{run.speed_mps * KMH_PER_MPS:.1f}",
            f"{run.power_w:.0f} W",
            f"{run.wind_mps * KMH_PER_MPS:.0f}",
            f"{run.wind_from_deg:.0f}°",
        ][: len(headings)]
        for run in test.runs
    )
    print_table(headings, rows)
    print()
    for each in test.differences:
        interval = f"95% interval {each.low_m2:+.4f} to {each.high_m2:+.4f}"
        watts = f", or {abs(each.power_w):.0f} W at 40 km/h" * each.can_be_told
        say(f"{each.verdict}: {each.cda_m2:+.4f} m² ({interval}){watts}.")
    if test.crr_sd:
        say(f"Crr is fitted as {test.crr:.4f} ± {test.crr_sd:.4f}. An error in it moves every CdA alike.")
    drags = ", ".join(f"{cda_m2:.4f} for {setup}" for setup, cda_m2 in test.setups.items())
    say(f"To plan, give `peloton pace` --crr {test.crr:.4f} with --cda {drags}.")
    print_warnings(test.warnings)
