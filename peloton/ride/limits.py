"""What gears and gradients do to a rider's power and position. The race engine keeps to the same."""

from peloton.base.kernel import kernel

_PEDAL_FORCE_NPKG = 5.0
_SPIN_MPS, _SPUN_OUT_MPS = 20.5, 24.0
_UPRIGHT_MPS, _AERO_MPS = 5.0, 8.0


@kernel
def geared_w(power_w: float, speed_mps: float, mass_kg: float) -> float:
    """The power that can be put down: little near a standstill, and none once the top gear runs out."""
    geared_frac = min(max((_SPUN_OUT_MPS - speed_mps) / (_SPUN_OUT_MPS - _SPIN_MPS), 0.0), 1.0)
    return min(power_w * geared_frac, _PEDAL_FORCE_NPKG * mass_kg * max(speed_mps, 1.0))


@kernel
def trial_cda_m2(aero_m2: float, upright_m2: float, speed_mps: float) -> float:
    """A rider sits up as a climb slows him."""
    upright_frac = min(max((_AERO_MPS - speed_mps) / (_AERO_MPS - _UPRIGHT_MPS), 0.0), 1.0)
    return aero_m2 + (upright_m2 - aero_m2) * upright_frac
