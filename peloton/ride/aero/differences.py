"""Whether two set-ups differ in drag by more than their runs can be out."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from peloton.base.arrays import Floats
from peloton.physics.power import CHAIN_EFFICIENCY

AT_MPS = 40 / 3.6  # the speed at which a difference is told in watts

# How well a rider takes up the same position again, and how many repeats that guess is worth; estimates
_REPEAT_SD_M2, _GUESS_REPEATS = 0.0012, 6
_CONFIDENCE_FRAC = 0.95
_USUAL_DENSITY_KGPM3 = 1.2


@dataclass(frozen=True)
class Difference:
    """The drag of one set-up, less that of the first.

    Attributes:
        setup, against: Their names.
        cda_m2: The difference. A negative one is faster.
        low_m2, high_m2: Its 95% interval.
    """

    setup: str
    against: str
    cda_m2: float
    low_m2: float
    high_m2: float

    @property
    def can_be_told(self) -> bool:
        """Whether the interval leaves out 0."""
        return self.low_m2 > 0 or self.high_m2 < 0

    @property
    def power_w(self) -> float:
        """The difference as power at the pedals, at 40 km/h in still air."""
        return 0.5 * _USUAL_DENSITY_KGPM3 * self.cda_m2 * AT_MPS**3 / CHAIN_EFFICIENCY

    @property
    def verdict(self) -> str:
        """One plain sentence."""
        if not self.can_be_told:
            return f"Between {self.against} and {self.setup} there is no difference that can be told"
        return f"Against {self.against}, {self.setup} is {'faster' if self.cda_m2 < 0 else 'slower'}"


def compare_setups(
    setups: list[str], cdas_m2: Floats, covariance_m4: Floats
) -> tuple[list[Difference], float]:
    """Compare each set-up with the first, by the mean of its runs.

    Returns the differences, and the scatter of a repeated run that its own stretches do not explain. That is
    a usual figure, unless the runs that were repeated show more.
    """
    names = list(dict.fromkeys(setups))
    members = np.array([[setup == name for setup in setups] for name in names], dtype=float)
    means = members / members.sum(axis=1, keepdims=True)
    departures, repeats = np.eye(len(setups)) - members.T @ means, len(setups) - len(names)
    excess_m4 = np.sum((departures @ cdas_m2) ** 2) - np.trace(departures @ covariance_m4 @ departures)
    freedom = _GUESS_REPEATS + repeats
    repeat_m4 = max(_REPEAT_SD_M2**2, excess_m4 / max(repeats, 1))
    differences = []
    for name, contrast in zip(names[1:], means[1:] - means[0], strict=True):
        repeating_m4 = repeat_m4 * contrast @ contrast
        variance_m4 = contrast @ covariance_m4 @ contrast + repeating_m4
        sds = stdtrit(
            freedom * (variance_m4 / repeating_m4) ** 2, (1 + _CONFIDENCE_FRAC) / 2
        )  # Satterthwaite
        cda_m2, half_m2 = float(contrast @ cdas_m2), float(sds * variance_m4**0.5)
        differences.append(Difference(name, names[0], cda_m2, cda_m2 - half_m2, cda_m2 + half_m2))
    return differences, float(repeat_m4**0.5)
