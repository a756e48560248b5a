"""What a road is paved with."""

from enum import IntEnum


class Surface(IntEnum):
    ASPHALT = 0
    COBBLES = 1
    GRAVEL = 2

    @property
    def word(self) -> str:
        """The name that files and people use."""
        return self.name.lower()
