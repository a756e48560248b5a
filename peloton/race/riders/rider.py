"""A rider, and the body that is supposed for one whose numbers are not known."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from peloton.base.errors import InputError, require_range
from peloton.engine.params.catalogue import usual_params
from peloton.engine.params.declaring import blend

ROLES = ("leader", "sprinter", "helper", "free")


class _Build(NamedTuple):
    """A usual men's WorldTour rider of one type. Estimates, from Valenzuela et al. (2022) and real times."""

    mass_kg: float
    cp_w: float
    w_prime_j: float
    peak_w: float
    cda: float  # against that of others of his mass


class _Level(NamedTuple):
    """Factors on a WorldTour man. The powers are for each kilogram."""

    mass: float
    cp: float
    w_prime: float
    peak: float
    cda: float  # position and equipment


TYPES = {
    "sprinter": _Build(77, 410, 27_000, 1580, 0.99),
    "puncheur": _Build(68, 390, 25_500, 1330, 1.0),
    "climber": _Build(61, 384, 19_000, 1030, 1.05),
    "allrounder": _Build(68, 405, 22_000, 1220, 1.0),
    "rouleur": _Build(77, 426, 24_000, 1370, 0.97),
}
LEVELS = {
    "worldtour": _Level(1.0, 1.0, 1.0, 1.0, 1.0),
    "women": _Level(0.85, 0.81, 0.88, 0.9, 1.02),
    "elite": _Level(1.0, 0.84, 0.92, 0.96, 1.08),
    "club": _Level(1.08, 0.61, 0.73, 0.76, 1.17),
}

_CDA_M2, _CDA_AT_KG, _CDA_POWER = 0.255, 69.0, 0.36  # flat speed follows power over mass^0.32 (Padilla 1999)
_CP_POWER = 0.75  # and aerobic power as mass to this
_FEEBLE_CLIMBER_KG, _KG_A_POINT = 91.0, 0.28  # one who climbs well is light, whatever his type; estimates
# What a rating of 100 adds to one of 50
_CLIMBING_GAIN, _SPRINTING_GAIN, _TRIAL_GAIN = 0.19, 0.52, 0.25
# A big engine reaches the sprint fresher, so it needs less kick for its rating; set by who wins sprints
_FRESH_PEAK_POWER, _FRESH_RESERVE_POWER = 1.08, 1.38
TRIAL_MASS_FRAC = 0.2  # of the power in a usual time trial, that goes into tyres, bends and rises
_SPRINT_MASS_FRAC = 0.12  # the same in a bunch sprint, with its shelter and its jumps
_PUNCH_GAIN, _PUNCH_S = 0.24, 150.0  # the same, in power for his weight on a hill of this length
_PUNCH_RESERVES = (0.85, 1.6)  # the least and most that it makes of W′
_PUNCH_ENGINE_FRAC = 0.05  # and the most that it adds to CP, where W′ cannot give all of it
_PUNCH_PEAK_POWER = 0.45  # a deeper reserve helps a sprint too, so the peak gives way to keep that as rated
_CLIMBING_LOSS = 0.09  # and what 0 takes away: one who cannot climb is heavy, but still has an engine


@dataclass(frozen=True, kw_only=True)
class Rider:
    """One rider of a field.

    Attributes:
        bib, name, team: Who he is. With an empty team he rides alone.
        type: `sprinter`, `puncheur`, `climber`, `allrounder` or `rouleur`. It is shown in results, and
            changes nothing in a race.
        mass_kg: Without the bicycle.
        cp_w: Critical power, about the most that he holds for 40 minutes.
        w_prime_j: W′, the work that he can do above that power before he is spent.
        peak_w: His best power for one second.
        cda_m2: His drag area in the racing position, on a road bicycle.
        role: `leader`, `sprinter`, `helper` or `free`. With None his director decides.
        tt_cda_m2: His drag area in a time trial, if he has measured it.
        crr: Likewise his rolling resistance on dry asphalt.
        handling: Likewise his speed in bends, as a share of a professional's.
        cobbles, positioning: His skill on rough roads and at finding wheels, from 0 to 100.
        attacking: How keen he is to be in the break, from 0 to 100.
        cp_sd_frac, kick_sd_frac, tt_sd_frac: How much his CP, his W′ and peak power, and his drag in a time
            trial vary, through form and through doubt, as standard deviations. Each race draws them anew,
            and no rival knows the draw.
    """

    bib: int
    name: str
    team: str
    type: str
    mass_kg: float
    cp_w: float
    w_prime_j: float
    peak_w: float
    cda_m2: float
    role: str | None = None
    tt_cda_m2: float | None = None
    crr: float | None = None
    handling: float | None = None
    cobbles: float | None = None
    positioning: float | None = None
    attacking: float | None = None
    cp_sd_frac: float | None = None
    kick_sd_frac: float | None = None
    tt_sd_frac: float | None = None

    def __post_init__(self) -> None:
        require_range("the bib", self.bib, 0, 999_999)
        require_choice("type", self.type, tuple(TYPES))
        if self.role is not None:
            require_choice("role", self.role, ROLES)
        require_range("mass_kg", self.mass_kg, 25, 200, "kg")
        require_range("cp_w", self.cp_w, round(self.mass_kg), round(8.5 * self.mass_kg), "W at his mass")
        require_range("w_prime_j", self.w_prime_j, 3000, 60_000, "J")
        require_range("peak_w", self.peak_w, round(1.2 * self.cp_w), 2700, "W at his CP")
        require_range("cda_m2", self.cda_m2, 0.15, 0.7, "m²")
        for name, low, high in (
            ("tt_cda_m2", 0.12, 0.7),
            ("crr", 0.001, 0.03),
            ("handling", 0.3, 1.2),
            ("cobbles", 0, 100),
            ("positioning", 0, 100),
            ("attacking", 0, 100),
            ("cp_sd_frac", 0, 0.15),
            ("kick_sd_frac", 0, 0.3),
            ("tt_sd_frac", 0, 0.15),
        ):
            if (value := getattr(self, name)) is not None:
                require_range(name, value, low, high)


def require_choice(what: str, value: str, choices: tuple[str, ...]) -> None:
    """Refuse a value that is not one of the choices."""
    if value not in choices:
        raise InputError(f"the {what} must be one of {', '.join(choices)}, not {value!r}")


def type_from_ratings(climbing: float, sprinting: float, time_trial: float) -> str:
    """Give the type that a fan would call a rider with these ratings."""
    if sprinting >= max(climbing, time_trial) + 10:
        return "sprinter" if sprinting >= climbing + 25 else "puncheur"
    if climbing >= max(sprinting, time_trial) + 12:
        return "climber"
    if time_trial >= climbing + 12:
        return "rouleur"
    return "puncheur" if sprinting >= time_trial + 10 else "allrounder"


def level_from_power(cp_wpkg: float) -> str:
    """Give the men's level whose usual rider is nearest to this power for his weight."""
    usual_wpkg = TYPES["allrounder"].cp_w / TYPES["allrounder"].mass_kg
    return min(("worldtour", "elite", "club"), key=lambda level: abs(LEVELS[level].cp * usual_wpkg - cp_wpkg))


def suppose_body(
    rider_type: str,
    level: str,
    *,
    mass_kg: float | None = None,
    cp_w: float | None = None,
    climbing: float | None = None,
    sprinting: float | None = None,
    time_trial: float | None = None,
    punch: float | None = None,
) -> dict[str, float]:
    """Suppose a body of this type and level, keyed by `Rider`'s attributes.

    A rating, from 0 to 100, says how he compares with the field's middle rider, rated 50, whatever his type
    and mass: in power for his weight, peak power for his drag, and power for his drag.
    """
    build, usual, factors = TYPES[rider_type], TYPES["allrounder"], LEVELS[level]
    heaviest_kg = math.inf if climbing is None else _FEEBLE_CLIMBER_KG - _KG_A_POINT * climbing
    mass_kg = mass_kg or min(build.mass_kg, heaviest_kg) * factors.mass
    size, usual_size = (mass_kg / (kind.mass_kg * factors.mass) for kind in (build, usual))
    cda_m2 = _CDA_M2 * build.cda * factors.cda * (mass_kg / _CDA_AT_KG) ** _CDA_POWER
    typical_w = build.cp_w * factors.mass * factors.cp * size**_CP_POWER
    middle_w = 0.96 * usual.cp_w * factors.mass * factors.cp
    trial_w = (
        None if time_trial is None else middle_w * usual_size**_CDA_POWER * _rated(time_trial, _TRIAL_GAIN)
    )
    climb_w = None
    if climbing is not None:
        climb_w = (
            middle_w * usual_size**0.9 * _rated(climbing, _CLIMBING_GAIN if climbing > 50 else _CLIMBING_LOSS)
        )
    measured = cp_w is not None
    cp_w = cp_w or climb_w or trial_w or typical_w
    drag = 1.0 if trial_w is None else min(max(cp_w / trial_w, 0.9), 1.12)
    peak_w = build.peak_w * factors.mass * factors.peak * size**_CP_POWER
    w_prime_j = build.w_prime_j * factors.mass * factors.w_prime * size**_CP_POWER
    if sprinting is not None:
        load = blend(usual_size**_CDA_POWER * drag, usual_size**0.9, _SPRINT_MASS_FRAC)
        scale, engine = 0.9 * factors.mass * load, min(max(cp_w / (middle_w * load), 0.9), 1.25)
        peak_w = usual.peak_w * factors.peak * scale * _rated(sprinting, _SPRINTING_GAIN)
        w_prime_j = usual.w_prime_j * factors.w_prime * scale * _rated(sprinting, 0.7 * _SPRINTING_GAIN)
        peak_w, w_prime_j = peak_w / engine**_FRESH_PEAK_POWER, w_prime_j / engine**_FRESH_RESERVE_POWER
    if punch is not None:
        usual_w = middle_w + usual.w_prime_j * factors.mass * factors.w_prime / _PUNCH_S
        needed_j = (usual_w * usual_size**0.9 * _rated(punch, _PUNCH_GAIN) - cp_w) * _PUNCH_S
        deeper = min(max(needed_j / w_prime_j, _PUNCH_RESERVES[0]), _PUNCH_RESERVES[1])
        w_prime_j, peak_w = w_prime_j * deeper, peak_w / deeper**_PUNCH_PEAK_POWER
        cp_w += 0 if measured else min(max(needed_j - w_prime_j, 0) / _PUNCH_S, _PUNCH_ENGINE_FRAC * cp_w)
    on_the_trial_bicycle = {}
    if trial_w is not None:
        afforded = cp_w / trial_w * usual_size**_CDA_POWER  # against the middle rider's load
        for_the_air = (afforded - TRIAL_MASS_FRAC * usual_size**0.9) / (1 - TRIAL_MASS_FRAC)
        usual_m2 = usual_params().position.trial_factor * cda_m2 / build.cda / usual_size**_CDA_POWER
        tucked_m2 = usual_m2 * for_the_air
        on_the_trial_bicycle["tt_cda_m2"] = round(float(min(max(tucked_m2, 0.13), 0.6)), 3)
    return on_the_trial_bicycle | {
        "mass_kg": round(mass_kg, 1),
        "cp_w": round(cp_w),
        "w_prime_j": round(w_prime_j, -2),
        "peak_w": round(min(max(peak_w, 1.8 * cp_w), 2700)),
        "cda_m2": round(cda_m2 * drag, 3),
    }


def _rated(rating: float, gain: float) -> float:
    return 1 + gain * (rating - 50) / 50
