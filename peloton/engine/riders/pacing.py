"""What pace a rider, or a group that shares the work, can keep up from here. All are efforts."""

from peloton.base.kernel import inner_kernel
from peloton.engine.params.declaring import along, blend, ramp
from peloton.engine.rider import RiderState
from peloton.engine.road import is_decisive, outlook_of
from peloton.engine.state import Group, Model, Outlook


@inner_kernel
def solo_effort(model: Model, rider: RiderState) -> float:
    """Give his best alone: W′ is spread over the climb that decides, or else over all that is left."""
    rules, outlook = model.params.pacing, outlook_of(model, rider)
    horizon_s = outlook.top_s if is_decisive(model, outlook) else outlook.to_go_s
    kept_j = rules.kept_back_frac * rider.w_prime_j * ramp(outlook.to_go_s, rules.kept_until_s)
    steady_w = rider.cp_w * blend(1.0, rules.long_haul_frac, ramp(horizon_s, rules.long_haul_s))
    return (steady_w + max(rider.w_balance_j - kept_j, 0.0) / (horizon_s + rules.overrun_s)) / rider.unit_w


@inner_kernel
def rotation_effort(model: Model, strength: float, workers: int, climbing_frac: float) -> float:
    """Give the pulls that leave each worker, over the whole rotation, just under his CP."""
    rules = model.params.pacing
    mean_frac = along(rules.in_the_line_frac, climbing_frac)
    mean_frac += (1.0 - mean_frac) / max(min(workers, rules.useful_riders), 1)
    return rules.rotation_frac * strength / mean_frac


@inner_kernel
def flat_out_effort(model: Model, group: Group, workers: int, outlook: Outlook) -> float:
    """Give the best that so many of a group can do here, with what is left of W′ as the line nears."""
    rules = model.params.pacing
    last_push = rules.last_push_s / (outlook.to_go_s + rules.last_push_spread_s)
    return rotation_effort(model, group.strength, workers, outlook.climbing_frac) + last_push


@inner_kernel
def short_rise_effort(model: Model, outlook: Outlook) -> float:
    """Give what W′ adds to the effort on a rise that is soon over."""
    rules = model.params.pacing
    return rules.short_rise_s / (outlook.rise_s + rules.short_rise_spread_s)
