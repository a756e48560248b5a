"""Real riders in a race: a rider file joins a field, and a pacing plan is raced."""

import os
from collections.abc import Iterable
from dataclasses import replace

from peloton.base.errors import InputError
from peloton.formats.racing.rider_file import Athlete
from peloton.physics.power import BICYCLE_KG
from peloton.race.riders.field import Field
from peloton.race.riders.rider import Rider
from peloton.ride.model.bodies import cda_in_m2

GUESTS = "Guests"

_SPRINTER_CPS, _PUNCHEUR_CPS = 4.4, 3.9  # peak power over CP, among amateurs; estimates
_CLIMBER_KG, _ROULEUR_KG = 64.0, 77.0


def with_guests(field: Field, guests: Iterable[Athlete | str | os.PathLike[str]], *, alone: bool) -> Field:
    """Add these riders, or those of these rider files, to the field under the next bibs."""
    for guest in guests:
        athlete = guest if isinstance(guest, Athlete) else Athlete.load(guest)
        rider = rider_of_athlete(athlete, max(rider.bib for rider in field.riders) + 1, alone=alone)
        note = f"{rider.name} starts with bib {rider.bib}"
        field = replace(field, riders=(*field.riders, rider), notes=(*field.notes, note))
    return field


def rider_of_athlete(athlete: Athlete, bib: int, *, alone: bool) -> Rider:
    """Turn a real rider into one for a race.

    The engine gives all the same bicycle, so whatever a real one weighs more is put on the rider. His own
    handling counts only `alone`, in a time trial: in a bunch he follows the wheels.
    """
    mass_kg = athlete.climbing_mass_kg - BICYCLE_KG
    try:
        return Rider(
            bib=bib,
            name=athlete.name,
            team=GUESTS,
            type=_type(mass_kg, athlete.peak_w / athlete.cp_w),
            mass_kg=mass_kg,
            cp_w=athlete.cp_w,
            w_prime_j=athlete.w_prime_j,
            peak_w=athlete.peak_w,
            cda_m2=cda_in_m2(athlete, "road"),
            tt_cda_m2=cda_in_m2(athlete, "tt"),
            crr=athlete.crr,
            handling=athlete.handling if alone else None,
        )
    except InputError as error:
        raise InputError(f"{athlete.name} cannot race: {error}") from error


def _type(mass_kg: float, peak_cps: float) -> str:
    if peak_cps > _PUNCHEUR_CPS:
        return "sprinter" if peak_cps > _SPRINTER_CPS else "puncheur"
    return "climber" if mass_kg < _CLIMBER_KG else "rouleur" if mass_kg > _ROULEUR_KG else "allrounder"
