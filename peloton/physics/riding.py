"""What a rider can do with his bicycle at a given speed. All figures are estimates."""

from peloton.base.kernel import kernel

_PEDAL_FORCE_NPKG = 5.0  # at the rear wheel; it limits power near a standstill
_SPIN_MPS, _SPUN_OUT_MPS = 20.5, 24.0  # the top gear runs out between these
_UPRIGHT_MPS, _AERO_MPS = 5.0, 8.0


@kernel
def geared_w(power_w: float, speed_mps: float, mass_kg: float) -> float:
    """As much of a power as the gears let him put down."""
    spin_frac = min(max((_SPUN_OUT_MPS - speed_mps) * (1.0 / (_SPUN_OUT_MPS - _SPIN_MPS)), 0.0), 1.0)
    return min(power_w * spin_frac, _PEDAL_FORCE_NPKG * mass_kg * max(speed_mps, 1.0))


@kernel
def trial_cda_m2(aero_m2: float, upright_m2: float, speed_mps: float) -> float:
    """A time triallist sits up when he is too slow for the air to matter."""
    upright_frac = min(max((_AERO_MPS - speed_mps) * (1.0 / (_AERO_MPS - _UPRIGHT_MPS)), 0.0), 1.0)
    return aero_m2 + (upright_m2 - aero_m2) * upright_frac
