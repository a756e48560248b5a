"""The broadcast's colours and turns of phrase."""

from collections.abc import Sequence

import numpy as np

from peloton.base.text import clock
from peloton.course.climbs import Climb
from peloton.race.recorded.recording import Starter
from peloton.viewer.graphics.colours import WHITE, Colour, Colours, palette, rgb

INK, PANEL, RAISED, RULE = rgb("#121722"), rgb("#121722", 0.94), rgb("#2b3446"), rgb("#ffffff", 0.14)
SOFT, FAINT = rgb("#c9d1de"), rgb("#8e9ab0")
YELLOW, RED, GREEN, BLUE = rgb("#ffd60a"), rgb("#e0362f"), rgb("#1f9d55"), rgb("#3d8bfd")
GHOST, ORANGE = rgb("#b5f1ff"), rgb("#f58a1f")
MAP_CREDIT = "© OpenStreetMap contributors"

SKINS = palette("#e9b48c #dfa479 #efc3a0 #d29468 #e9b48c #dfa479 #8d5b3c")

# Jerseys, and the trim and helmet that go with each
_JERSEYS = palette(
    "#1ea5d8 #e5322d #1f5fe0 #f7f7f4 #ff7fb6 #19c2b0 #ff8a1e #2c3350 #7a3fd6 #6a4a2f #a5dcff "
    "#0b5a44 #8f1838 #f7f7f4 #14307e #c9f2e4 #8a93a3 #e01e8c #2c3350 #b9a8ff #ff6b57 #0b7f96"
)
_TRIMS = palette(
    "#f7f7f4 #ffffff #ffffff #e5322d #1d2a66 #20242c #1d2a66 #ff4d3d #ffe14a #8fd4ff #ffffff "
    "#ffffff #8fd4ff #1f6fe8 #ffb01e #0e8a6a #ffffff #ffffff #4df0c0 #38227a #ffffff #ffe14a"
)
# No team wears these, so that the leaders can be picked out
_LEADERS = {"overall": palette("#ffdd00 #ffe94d"), "points": palette("#22c53f #4ad862")}


def kits(riders: Sequence[Starter]) -> Colours:
    """Choose each rider's colours: jersey, trim and skin, and then his team's own jersey and trim.

    Past 22 teams, jerseys come again with other trims.
    """
    numbers: dict[str | int, int] = {}
    team = np.array([numbers.setdefault(rider.team or rider.bib, len(numbers)) for rider in riders])
    skin = SKINS[[sum(map(ord, rider.name)) % len(SKINS) for rider in riders]]
    count = len(_JERSEYS)
    jersey, trim = _JERSEYS[team % count], _TRIMS[(team + team // count) % count]
    colours = np.stack([jersey, trim, skin, jersey, trim], axis=1)
    for at, rider in enumerate(riders):
        colours[at, :2] = _LEADERS.get(rider.jersey, colours[at, :2])
    return colours


def ink_on(colour: Colour) -> Colour:
    """Choose dark or white lettering, whichever shows on a colour."""
    return INK if 0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2] > 150 else WHITE


def category(climb: Climb) -> str:
    """Write a climb's category as `Cat. 2` or `HC`."""
    return "HC" if climb.category == "HC" else f"Cat. {climb.category}"


def short_name(rider: Starter) -> str:
    """Shorten a name to `R. Garabide`. One word, or one that starts with a surname in capitals, stays."""
    first, _, rest = rider.name.partition(" ")
    return f"{first[0]}. {rest}" if rest and not first.isupper() else rider.name


def surname(rider: Starter) -> str:
    """Shorten a name to `Garabide`, as far as `short_name` can tell which part that is."""
    return short_name(rider).removeprefix(f"{rider.name[:1]}. ")


def gap(gap_s: float) -> str:
    """Write a gap with its sign, as `+1:30`."""
    return ("−" if round(gap_s) < 0 else "+") + clock(abs(gap_s))


def spoken(code: str) -> str:
    """Put the name of a task or a reason into words."""
    return code.replace("_", " ").replace("team mate", "team-mate")


def dot_radius(riders: int) -> float:
    """Size the dot that stands for a group of so many riders on the map or the profile."""
    return 3 if riders < 4 else 4 if riders < 25 else 5


def spoken_reason(task: str, reason: str) -> str:
    """Put a reason into words, or give none if it only repeats the task, as in "fetch bottles"."""
    repeats = any(len(word) > 4 and word in reason.split("_") for word in task.split("_"))
    return "" if repeats else spoken(reason)
