"""How far a plan's times may be out, from what is not known about the rider and the day."""

from dataclasses import dataclass, replace

import numpy as np

from peloton.base.arrays import Floats
from peloton.formats.racing.rider_file import Athlete, Position
from peloton.ride.model.bodies import cda_key, sd_frac
from peloton.ride.model.outing import Outing

BREEZE_MPS = 4.0  # a usual wind at 10 m

_NINE_IN_TEN_SDS = 1.645
# One standard deviation of each; estimates
_POWER_SD_FRAC = 0.025  # of the meter, and of how truly a plan is held
_WIND_SD_MPS = 1.2  # of a forecast over some hours, from the north and from the east
_HANDLING_SD_FRAC = 0.12
_MODEL_SD_FRAC = 0.02  # of the time: the road's surface, heights and length, and the position that is held
_MOST_SD_FRAC = 0.4


@dataclass(frozen=True, eq=False)
class Spread:
    """The clock at each of the road's samples on a fast day and a slow one, with nine days in ten between.

    `causes_s` says for each unknown how far that alone could put the whole time out, the largest first.
    """

    low_s: Floats
    high_s: Floats
    causes_s: dict[str, float]


def spread_of(outing: Outing, power_w: Floats, athlete: Athlete, position: Position) -> Spread:
    """Ride a plan with each unknown at either end of its range, and add the changes as independent errors."""
    run, body = outing.ride(power_w), outing.body
    clock_s = outing.clock_s(run)

    def changes_s(sds: float) -> dict[str, Floats]:
        cda, crr, mass = (
            1 + sds * min(sd_frac(athlete, key), _MOST_SD_FRAC)
            for key in (cda_key(position), "crr", "mass_frac")
        )
        draggy = body._replace(cda_m2=cda * body.cda_m2, upright_cda_m2=cda * body.upright_cda_m2)
        days = {
            "cda": replace(outing, body=draggy),
            "crr": replace(outing, crr=crr * outing.crr),
            "mass": replace(outing, body=body._replace(mass_kg=mass * body.mass_kg)),
            "handling": replace(outing, handling=(1 + sds * _HANDLING_SD_FRAC) * outing.handling),
            "north": replace(outing, air=outing.air.with_wind_added(sds * _WIND_SD_MPS, 0.0)),
            "east": replace(outing, air=outing.air.with_wind_added(0.0, sds * _WIND_SD_MPS)),
        }
        runs = {cause: day.ride(power_w) for cause, day in days.items()}
        runs["power"] = outing.ride((1 + sds * _POWER_SD_FRAC) * power_w)
        runs["model"] = run._replace(time_s=(1 + sds * _MODEL_SD_FRAC) * run.time_s)
        return {cause: outing.clock_s(each) - clock_s for cause, each in runs.items()}

    less, more = changes_s(-_NINE_IN_TEN_SDS), changes_s(_NINE_IN_TEN_SDS)
    ends_s = np.array([[less[cause], more[cause]] for cause in less])
    gains_s, losses_s = ends_s.min(axis=1).clip(max=0), ends_s.max(axis=1).clip(min=0)
    causes_s = dict(zip(less, ((losses_s - gains_s)[:, -1] / 2).tolist(), strict=True))
    causes_s["wind"] = float(np.hypot(causes_s.pop("north"), causes_s.pop("east")))
    return Spread(
        clock_s - np.linalg.norm(gains_s, axis=0),
        clock_s + np.linalg.norm(losses_s, axis=0),
        dict(sorted(causes_s.items(), key=lambda cause: -cause[1])),
    )


def breeze_s(outing: Outing, power_w: Floats) -> tuple[float, float]:
    """What a usual wind would add to the time, from the best side and from the worst."""
    days = (
        replace(outing, air=outing.air._replace(wind_mps=BREEZE_MPS, wind_from_deg=side))
        for side in range(0, 360, 45)
    )
    times_s = np.array([day.ride(power_w).time_s.sum() for day in days]) - outing.ride(power_w).time_s.sum()
    return float(times_s.min()), float(times_s.max())
