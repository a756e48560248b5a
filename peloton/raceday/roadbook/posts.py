"""The marshals' posts: each junction and each hazard once, however often the race passes."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from peloton.base.text import counted, listed
from peloton.course.safety.hazard import Hazard
from peloton.raceday.roadbook.junctions import Junction, SideRoad
from peloton.raceday.roadbook.repeats import Samples
from peloton.raceday.roadbook.sections import kilometre

_SAME_POST_M = 60.0
_WARNINGS = {
    "bend": "flag the {}",
    "narrowing": "flag the narrowing",
    "u_turn": "flag the U-turn",
    "tunnel": "warn riders of the tunnel, and see that it is lit",
    "level_crossing": "watch the level crossing, and stop the race if it closes",
    "oncoming": "keep the two streams of riders apart",
    "crossing": "hold late riders while the leaders cross",
}


@dataclass
class Post:
    """A place to guard, to which the race comes at `passes_m`: a junction at each pass, hazards, or both."""

    passes_m: list[float]
    junctions: list[Junction] = field(default_factory=list)
    hazards: list[Hazard] = field(default_factory=list)

    @property
    def marshals(self) -> int:
        """One for each street that traffic can come out of, and one to signal a turn or a hazard."""
        return len(self._held) + bool(self.way or self.hazards)

    @property
    def taped(self) -> int:
        """How many drives, car parks and streets that only lead away are taped off."""
        return len(self._side_roads) - len(self._held)

    @property
    def main_road(self) -> bool:
        """Whether through traffic must be stopped."""
        return any(road.main for road in self._held)

    @property
    def way(self) -> str:
        """Where the race goes, if it must be shown. Ways that differ by the pass have their kilometres."""
        ways: dict[tuple[int, int], list[Junction]] = {}
        for junction in self.junctions:
            ways.setdefault((junction.comes_by, junction.leaves_by), []).append(junction)
        forks = Counter(comes_by for comes_by, _ in ways)
        shown = [
            same
            for (comes_by, _), same in ways.items()
            if forks[comes_by] > 1 or any(one.turns for one in same)
        ]
        texts = [next((one for one in same if one.turns), same[0]).text for same in shown]
        if len(ways) > 1:
            texts = [f"{text} ({_when(same)})" for text, same in zip(texts, shown, strict=True)]
        return ". ".join(texts).replace("At the roundabout take exit", "Roundabout, exit")

    @property
    def duty(self) -> str:
        """What its marshals do, in a sentence."""
        names = [f"{road.name or 'side road'} ({road.side})" for road in self._held]
        held = [name if (n := names.count(name)) == 1 else f"{name} ×{n}" for name in dict.fromkeys(names)]
        duties = ["signal"] * bool(self.way) + [*dict.fromkeys(map(_warning, self.hazards))]
        duties += [f"hold {listed(held, 9)}"] * bool(held)
        duties += [f"tape {counted(self.taped, 'opening')}"] * bool(self.taped)
        text = "; ".join(duties)
        return text[:1].upper() + text[1:]

    @property
    def _side_roads(self) -> list[SideRoad]:
        """Their sides are those of the first pass on which they are side roads."""
        every = [road for junction in self.junctions for road in junction.side_roads]
        return [*{road.road: road for road in reversed(every)}.values()][::-1]

    @property
    def _held(self) -> list[SideRoad]:
        return [road for road in self._side_roads if road.feeds and road.public]


def _warning(hazard: Hazard) -> str:
    """A bend is named as its text opens: `right hairpin`, or `3 bends in 900 m`."""
    return _WARNINGS[hazard.kind].format(re.split("[,;]", hazard.text)[0].lower())


def _when(passes: Sequence[Junction]) -> str:
    first, last = kilometre(passes[0].distance_m), kilometre(passes[-1].distance_m)
    return first if len(passes) == 1 else f"{counted(len(passes), 'time')}, {first} to {last}"


def find_posts(samples: Samples, junctions: Sequence[Junction], hazards: Sequence[Hazard]) -> list[Post]:
    """Gather the passes of each junction, and give each hazard a post. Some posts need only tape."""
    posts, by_node = list[Post](), dict[int, Post]()
    for junction in junctions:
        post = next((by_node[node] for node in junction.nodes if node in by_node), None)
        if post is None:
            posts.append(post := Post([]))
        post.junctions.append(junction)
        post.passes_m.append(junction.distance_m)
        by_node |= dict.fromkeys(junction.nodes, post)
    for hazard in (hazard for hazard in hazards if hazard.kind in _WARNINGS):
        off_m = [min(abs(at_m - hazard.distance_m) for at_m in post.passes_m) for post in posts]
        if min(off_m, default=_SAME_POST_M) < _SAME_POST_M:
            posts[off_m.index(min(off_m))].hazards.append(hazard)
        else:
            posts.append(Post(samples.passes_m(hazard.distance_m), hazards=[hazard]))
    return sorted(posts, key=lambda post: post.passes_m[0])
