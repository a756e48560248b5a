"""Kilometres and kilograms, or miles and pounds."""

from dataclasses import dataclass

from peloton.base.text import KMH_PER_MPS, SPEED_UNITS_MPS

MILE_M, FOOT_M, POUND_KG = 1609.344, 0.3048, 0.45359237


@dataclass(frozen=True)
class Units:
    """The names of the units to show, and their sizes."""

    length: str
    length_m: float
    speed: str
    speed_mps: float
    height: str
    height_m: float
    mass: str
    mass_kg: float
    fahrenheit: bool

    def along(self, distance_m: float) -> str:
        """A distance along the course, without its unit."""
        return f"{distance_m / self.length_m:.1f}"

    def pace(self, speed_mps: float, decimals: int = 0) -> str:
        """A speed, without its unit."""
        return f"{speed_mps / self.speed_mps:z.{decimals}f}"

    def warmth(self, temperature_c: float) -> str:
        """A temperature, with its unit."""
        return f"{1.8 * temperature_c + 32:z.0f} °F" if self.fahrenheit else f"{temperature_c:z.0f} °C"


METRIC = Units("km", 1000.0, "km/h", 1 / KMH_PER_MPS, "m", 1.0, "kg", 1.0, fahrenheit=False)
IMPERIAL = Units("mi", MILE_M, "mph", SPEED_UNITS_MPS["mph"], "ft", FOOT_M, "lb", POUND_KG, fahrenheit=True)
