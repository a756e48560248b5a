"""What pace a rider, or a group that shares the work, can keep up from here. All are efforts."""

from peloton.base.kernel import inner_kernel
from peloton.race.engine.layout import Group, Model, Outlook, RiderState
from peloton.race.engine.road import blend, outlook_of, ramp

_IN_THE_LINE = 0.66  # of the leader's power, on the flat (Broker et al. 1999)
_ON_A_CLIMB = 0.97
_LONG_HAUL_FRAC = 0.92  # of CP, that can be held for two hours; an estimate
_KEPT_BACK_FRAC = 0.15  # of W′, for the last metres


@inner_kernel
def solo_effort(model: Model, rider: RiderState) -> float:
    """His best alone: W′ is spread over the climb that decides, or else over all that is left."""
    outlook = outlook_of(model, rider)
    horizon_s = outlook.top_s if outlook.stakes > 0.5 else outlook.to_go_s
    spare_j = rider.w_balance_j - _KEPT_BACK_FRAC * rider.w_prime_j * ramp(outlook.to_go_s, 30.0, 120.0)
    steady_w = rider.cp_w * blend(1.0, _LONG_HAUL_FRAC, ramp(horizon_s, 2400.0, 7200.0))
    return (steady_w + max(spare_j, 0.0) / (horizon_s + 20.0)) / rider.unit_w


@inner_kernel
def flat_out_effort(group: Group, workers: int, outlook: Outlook) -> float:
    """The pulls that leave each worker, over the whole rotation, just under his CP."""
    mean_frac = blend(_IN_THE_LINE, _ON_A_CLIMB, outlook.climbing_frac)
    mean_frac += (1.0 - mean_frac) / max(min(workers, 8), 1)
    return 0.96 * group.strength / mean_frac + 25.0 / (outlook.to_go_s + 100.0)


@inner_kernel
def short_rise_effort(outlook: Outlook) -> float:
    """What W′ adds to the effort on a rise that is soon over."""
    return 22.0 / (outlook.rise_s + 60.0)
