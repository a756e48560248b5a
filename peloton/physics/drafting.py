"""Shelter: the share of his drag that a rider is spared by one who is upwind of him."""

from peloton.base.kernel import kernel

BICYCLE_LENGTH_M = 1.75

# These three are fitted to the long line of Blocken et al. (2018), J. Wind Eng. Ind. Aerodyn. 179, 319-337.
_FIRST_SAVING = 0.375  # right behind a rider who is in clean air
_HANDED_DOWN = 0.35  # of what the rider ahead saves himself
_HALF_WAKE_M = 22.0  # the gap at which half of the saving is left

_WAKE_ENDS_M = 45.0  # an estimate
_WAKE_RADIUS_M = 0.55  # half of the saving is left this far off the axis (after Spoelstra et al. 2020)
_WAKE_SPREAD_FRAC = 0.03  # a wake widens as it goes; an estimate


@kernel
def wake_saving(ahead_m: float, across_m: float, yaw_tan: float, saving_ahead: float) -> float:
    """The saving behind a rider whose centre is `ahead_m` ahead and `across_m` to the left.

    His wake lies along the apparent wind, whose crosswind from the left over its headwind is `yaw_tan`.
    Seen from the side a bicycle is long, so the wake is wider in a crosswind.
    """
    if not 0.0 < ahead_m < _WAKE_ENDS_M:
        return 0.0
    radius_m = _WAKE_RADIUS_M + _WAKE_SPREAD_FRAC * ahead_m + 0.2 * abs(yaw_tan)
    miss_m = across_m - ahead_m * yaw_tan
    inside, outside = (radius_m * radius_m) ** 2, (miss_m * miss_m) ** 2
    gap_m = max(ahead_m - BICYCLE_LENGTH_M, 0.0)
    best = _FIRST_SAVING + _HANDED_DOWN * saving_ahead
    fading = 1.0 - (ahead_m * (1.0 / _WAKE_ENDS_M)) ** 2
    return best * fading * inside * _HALF_WAKE_M / ((inside + outside) * (_HALF_WAKE_M + gap_m))
