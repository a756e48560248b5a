"""`peloton speed`: the calculator."""

from dataclasses import asdict
from typing import Annotated

from typer import Option

from peloton.base.text import KMH_PER_MPS
from peloton.cli.output import Json, print_json, print_table


def speed(
    power: Annotated[float | None, Option(metavar="W", help="Power at the pedals.")] = None,
    speed: Annotated[float | None, Option(metavar="KMH", help="Speed over the ground.")] = None,
    grade: Annotated[float, Option(metavar="PCT", help="Gradient; negative downhill.")] = 0.0,
    headwind: Annotated[float, Option(metavar="MPS", help="At the rider; negative from behind.")] = 0.0,
    mass: Annotated[float, Option(metavar="KG", help="Rider and bicycle.")] = 78.0,
    cda: Annotated[float, Option(metavar="M2", help="Drag area.")] = 0.30,
    crr: Annotated[float, Option(metavar="X", help="Rolling resistance.")] = 0.004,
    air_density: Annotated[float, Option(metavar="X", help="In kg/m³.")] = 1.2,
    efficiency: Annotated[float, Option(metavar="X", help="Of the chain.")] = 0.976,
    as_json: Json = False,
) -> None:
    """The speed for a power, or the power for a speed, and where the watts go."""
    from peloton.physics.calculator import steady_balance

    balance = steady_balance(
        power_w=power,
        speed_mps=None if speed is None else speed / KMH_PER_MPS,
        grade_frac=grade / 100,
        headwind_mps=headwind,
        mass_kg=mass,
        cda_m2=cda,
        crr=crr,
        air_density_kgpm3=air_density,
        efficiency=efficiency,
    )
    if as_json:
        print_json(asdict(balance))
        return
    print(f"{balance.speed_mps * KMH_PER_MPS:.1f} km/h at {balance.power_w:.0f} W\n")
    parts_w = {
        "Air": balance.air_w,
        "Gravity": balance.gravity_w,
        "Rolling": balance.rolling_w,
        "Bearings": balance.bearings_w,
        "Chain": balance.chain_w,
        "Brakes": balance.brake_w,
    }
    spent_w = sum(part_w for part_w in parts_w.values() if part_w > 0)
    rows = [
        (name, f"{part_w:.1f} W", f"{part_w / spent_w:.0%}" if part_w > 0 else "helps")
        for name, part_w in parts_w.items()
        if part_w
    ]
    print_table(["", ">", ">"], rows)
