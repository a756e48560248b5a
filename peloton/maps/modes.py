"""Ways of travelling. Each is a layer of the one graph, and a union of them is a mode too."""

import re
from enum import IntFlag

from peloton.base.errors import InputError
from peloton.base.text import listed


class Mode(IntFlag):
    """A way of travelling, or a union of several."""

    CAR = 1
    BIKE = 2  # a road bicycle
    GRAVEL = 4  # a bicycle that also takes tracks and paths
    FOOT = 8

    @classmethod
    def parse(cls, text: str) -> "Mode":
        """Read `car`, or a union such as `car+foot`."""
        mode = cls(0)
        for word in re.split(r"\s*[+,]\s*", text.strip().upper()):
            if word not in cls.__members__:
                known = listed([layer.word for layer in cls])
                raise InputError(f"{text!r} is no mode; there are {known}, and unions such as car+foot")
            mode |= cls[word]
        return mode

    @property
    def word(self) -> str:
        """The mode as `parse` reads it."""
        return "+".join(str(layer.name).lower() for layer in self)

    @property
    def phrase(self) -> str:
        """The mode in a sentence: `by car`, `on foot`."""
        phrases = {"car": "by car", "bike": "by bike", "gravel": "by gravel bike", "foot": "on foot"}
        return " or ".join(phrases[layer.word] for layer in self)


NOBODY = Mode(0)
BICYCLES = Mode.BIKE | Mode.GRAVEL
EVERYONE = Mode.CAR | BICYCLES | Mode.FOOT
