"""Where each rider is, how he sits, pedals and leans, and what he wears. All is read from the recording."""

from dataclasses import dataclass, fields, replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats, Points
from peloton.physics.power import GRAVITY_MPS2
from peloton.race.recorded.recording import Moment, Recording
from peloton.viewer.graphics.colours import Colours, palette
from peloton.viewer.graphics.perspective import places
from peloton.viewer.race.cyclists.skeleton import Posture
from peloton.viewer.race.cyclists.skin import Cloth
from peloton.viewer.race.scene.centreline import Centreline
from peloton.viewer.race.scene.chance import chances, ease
from peloton.viewer.race.scene.road import PAVING

CENTRE_M = 0.85  # a rider's distance is that of his front wheel; his middle is this far behind
CHEST_M, HEAD_M = 1.1, 1.6  # above the road

_SHADE = (0.54, 0.56, 0.63, 1)  # of the road, in a shadow
_TURNS_PS, _TURNS_PM = 1.1, 0.038  # of the cranks: 77 a minute at 18 km/h, and 110 at 70 km/h
_COASTING_W = (10.0, 45.0)
_STEEPEST_LEAN_RAD, _FALLEN_RAD = 0.75, 1.42
_RACING_TASKS = ("attack", "bridge", "mark", "sprint", "hunt_points")
_DANCE_EVERY_S, _SALUTE_S = 47.0, (0.1, 0.9, 7.0, 9.0)
_USUAL_KG = 68.0
_PLAIN = dict(
    zip(
        (Cloth.WHITE, Cloth.BLACK, Cloth.RIM, Cloth.METAL, Cloth.LENS),
        palette("#f2f2ee #17181b #2b2d33 #9a9fa6 #232c3f"),
        strict=True,
    )
)
_DARK_SHORTS = palette("#1b1d24")[0]


@dataclass(frozen=True, eq=False)
class Bodies:
    """Cyclists, with a value for each along the last axis.

    Each stands at a `place` on the road, and faces `ahead` up a slope. He leans to the left by `lean_rad`.
    `postures`, `crank_rad` and `pedalling` are as `skeleton.pose` takes them, and `clothes` has a row of
    packed colours for each `Cloth`.
    """

    place: Floats
    ahead: Points
    grade_frac: Floats
    lean_rad: Floats
    size: Floats
    postures: Floats
    crank_rad: Floats
    pedalling: Floats
    clothes: NDArray[np.uint32]
    shade: NDArray[np.uint32]

    def some(self, chosen: NDArray[Any]) -> "Bodies":
        """Give only those that are chosen."""
        return Bodies(*(getattr(self, field.name)[..., chosen] for field in fields(self)))


def wardrobe(kits: Colours) -> NDArray[np.uint32]:
    """Give the colour of each `Cloth` for each rider. A team's colours decide how its jersey is cut."""
    jersey, trim, skin_colour, team, team_trim = kits.transpose(1, 0, 2)
    cut = (team.astype(int) @ (1, 3, 7, 0) + team_trim.astype(int) @ (1, 0, 1, 0))[:, None]
    clothes = np.empty((len(Cloth), *jersey.shape), np.uint8)
    clothes[[Cloth.JERSEY, Cloth.TRIM, Cloth.SKIN, Cloth.FRAME]] = jersey, trim, skin_colour, team
    for cloth, trimmed in (
        (Cloth.BAND, cut % 3 > 0),
        (Cloth.SLEEVE, cut % 3 == 0),
        (Cloth.FLANK, cut % 2 > 0),
    ):
        clothes[cloth] = np.where(trimmed, trim, jersey)
    clothes[Cloth.HELMET] = np.where(cut % 4 > 1, trim, jersey)
    clothes[Cloth.SHORTS] = _DARK_SHORTS + np.where(cut % 5 < 2, 0.3, 0.06) * (
        team - _DARK_SHORTS.astype(float)
    )
    clothes[[*_PLAIN]] = np.array([*_PLAIN.values()])[:, None]
    return clothes.view(np.uint32)[..., 0]


def riding(
    line: Centreline,
    along_m: Floats,
    left_m: Floats,
    speed_mps: Floats,
    time_s: float,
    clothes: NDArray[np.uint32],
) -> Bodies:
    """Put seated cyclists on the road, who pedal and lean into its bends. `along_m` is to the front wheel."""
    point, height_m, ahead = line.at(along_m - CENTRE_M, left_m)
    at, ones = line.indices(along_m), np.ones(len(along_m))
    lean_rad = np.arctan(speed_mps**2 * line.bend_pm[at] / GRAVITY_MPS2)
    return Bodies(
        places(point, height_m).T,
        ahead,
        line.grade_frac[at],
        _STEEPEST_LEAN_RAD * np.tanh(lean_rad / _STEEPEST_LEAN_RAD),
        ones,
        np.eye(len(Posture))[:, :1] * ones,
        2 * np.pi * (_TURNS_PS * time_s + _TURNS_PM * along_m),
        ease(speed_mps, 0.3, 1.5),
        clothes,
        (PAVING * _SHADE).astype(np.uint8).view(np.uint32)[line.surface[at], 0],
    )


class Riders:
    """Turns the moments of a recording into cyclists."""

    def __init__(self, recording: Recording, line: Centreline) -> None:
        self.recording, self._line = recording, line
        self._cp_w, mass_kg = np.array([(rider.cp_w, rider.mass_kg) for rider in recording.riders]).T
        self._size = np.clip((mass_kg / _USUAL_KG) ** 0.25, 0.92, 1.06)
        self._habits = chances(np.arange(len(mass_kg)), 12, 3)
        self._racing = np.isin(recording.tasks, _RACING_TASKS)
        self._crashed = np.isin(recording.reasons, "after_a_crash")
        self._postures_at = lru_cache(8)(self._postures_of_step)

    def bodies(self, moment: Moment, clothes: NDArray[np.uint32]) -> Bodies:
        """Give every rider as he is at a moment, whether or not he is on the road."""
        recording, frame, speed_mps = self.recording, moment.frame, moment.speed_mps
        seated = riding(self._line, moment.distance_m, moment.offset_m, speed_mps, moment.time_s, clothes)
        share = float(ease(moment.time_s, *recording.time_s[frame - 1 : frame + 1]))
        before, after = self._postures_at(frame - 1), self._postures_at(frame)
        blend = before + share * (after - before)
        postures, pedalling = blend[:-1], blend[-1]
        if not recording.time_trial and (since_s := moment.time_s - recording.finish_s.min()) > 0:
            winner, glad = recording.finish_s.argmin(), np.interp(since_s, _SALUTE_S, (0, 1, 1, 0))
            postures[:, winner] += glad * (np.eye(len(Posture))[Posture.SALUTE] - postures[:, winner])
        fallen = self._crashed[recording.channels["why"][frame]] * ease(speed_mps, 2.0, 0.5)
        stopped = ease(speed_mps, 0.8, 0.2) * (1 - fallen)
        postures += stopped * (np.eye(len(Posture))[:, [Posture.FOOT_DOWN]] - postures)
        (cadence, phase, side), swerve = self._habits, moment.sideways_mps / np.maximum(speed_mps, 4.0)
        return replace(
            seated,
            ahead=seated.ahead * np.exp(1j * (0.8 * swerve + fallen * (4 * phase - 2))),
            lean_rad=seated.lean_rad + fallen * np.where(side < 0.5, _FALLEN_RAD, -_FALLEN_RAD),
            size=self._size,
            postures=postures,
            crank_rad=seated.crank_rad * (0.94 + 0.12 * cadence) + 2 * np.pi * phase,
            pedalling=seated.pedalling * pedalling,
        )

    def _postures_of_step(self, frame: int) -> Floats:
        """Each rider's share of each posture, and in a last row whether he pedals."""
        recording, steps = self.recording, slice(max(frame - 1, 0), frame + 2)
        power_w, speed_mps, exposure = (
            recording.values(name, steps).mean(axis=0) for name in ("power_w", "speed_mps", "exposure")
        )
        grade_frac = self._line.grade_frac[self._line.indices(recording.values("distance_m", frame))]
        effort, fast = power_w / self._cp_w, ease(speed_mps, 9, 12)
        racing = self._racing[recording.channels["task"][frame]]
        stretching = (recording.time_s[frame] / _DANCE_EVERY_S + self._habits[2]) % 1 < 0.16
        least_effort = np.where(stretching & (grade_frac > 0.055), 0.8, np.where(racing, 1.4, 2.3))
        standing, pedalling = (effort > least_effort) & (speed_mps > 1), ease(power_w, *_COASTING_W)
        tucked = ease(speed_mps, 13, 16) * (1 - pedalling) * (grade_frac < -0.02)
        low = np.maximum(fast * ease(exposure, 0.7, 0.9) * ease(effort, 0.6, 0.9), ease(speed_mps, 13, 18))
        shares = np.zeros((len(Posture) + 1, len(effort)))
        shares[[Posture.DANCE, Posture.SPRINT]] = standing * (1 - fast), standing * fast
        shares[Posture.TUCK], seated = ~standing * tucked, ~standing * (1 - tucked)
        low = ease(speed_mps, 6, 8) if recording.time_trial else low
        shares[Posture.TIME_TRIAL if recording.time_trial else Posture.LOW] = seated * low
        shares[Posture.UPRIGHT], shares[-1] = seated * (1 - low), pedalling
        return shares
