"""Orders given while watching. Each is added to the scenario, and the rest of the race is ridden again."""

import math
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import compress

import tomli_w

from peloton.race.orders.order import Order
from peloton.race.race import Race
from peloton.race.recorded.recorder import record_race
from peloton.race.recorded.recording import Moment, Recording
from peloton.race.scenario import Scenario

CALLS = {"attack": "Attack", "chase": "Pull", "sit_in": "Sit in", "go_back": "Go back"}

_LASTS_S = {"attack": 45.0, "chase": 300.0, "sit_in": 600.0, "go_back": 600.0}
_WITH_HIM_M = 25.0
_RADIO_S = 2.0  # of race time until the rider hears it, so that the picture can go on meanwhile


class TeamCar:
    """Takes the viewer's orders, and rides the race again with them in the background.

    `orders` are those given here. The old recording holds until `heard_s`, while the new one is made.
    """

    def __init__(self, scenario: Scenario, seed: int) -> None:
        self.scenario = self._scenario = scenario
        self.seed = seed
        self.orders: tuple[Order, ...] = ()
        self.heard_s = math.inf
        self._worker = ThreadPoolExecutor(1)
        self._rerun: Future[Recording] | None = None

    def start(self) -> Recording:
        """Record the race as it goes with no orders from here."""
        return record_race(Race(self._scenario, seed=self.seed))

    def call(self, recording: Recording, time_s: float, bib: int, task: str) -> None:
        """Give a rider one of `CALLS` at a time of the race, and start to ride the rest again.

        Orders given for later than this belonged to a race that will now not happen, and are dropped.
        """
        at_s = math.ceil(time_s) + _RADIO_S
        kept = tuple(order for order in self.orders if (order.at_s or 0) <= at_s)
        self.orders = (*kept, Order(bib, task, at_s=at_s, for_s=_LASTS_S[task]))
        self.scenario = self._scenario.changed(orders=self._scenario.orders + self.orders)
        self.heard_s = min(self.heard_s, at_s)
        if self._rerun:
            self._rerun.cancel()
        self._rerun = self._worker.submit(_ride_again, self.scenario, self.seed, recording, self.heard_s)

    def as_plans(self) -> str:
        """Write the orders as the `[[teams]]` of a scenario file, but for those to riders with no team."""
        teams = {rider.bib: rider.team for rider in self.scenario.field.riders}
        plans: dict[str, list[str]] = {}
        for order in (order for order in self.orders if teams[order.bib]):
            when = f"after {order.at_s:.0f} s for {order.for_s:.0f} s"
            plans.setdefault(teams[order.bib], []).append(
                f"{order.bib}: {order.task.replace('_', ' ')} {when}"
            )
        return "\n".join(
            f"[[teams]]\n{tomli_w.dumps({'name': team, 'orders': texts})}" for team, texts in plans.items()
        )

    def news(self) -> Recording | None:
        """Return the race with every order in it, once, as soon as it is ready."""
        if self._rerun is None or not self._rerun.done():
            return None
        recording, self._rerun, self.heard_s = self._rerun.result(), None, math.inf
        return recording


def refusal_of(recording: Recording, moment: Moment, rider: int, task: str) -> str | None:
    """Say why a rider cannot be given a call, as the rest of a sentence that starts with his name."""
    riders = recording.riders
    if not moment.on_road[rider] or moment.time_s >= recording.finish_s[rider]:
        return "is not in the race"
    if recording.time_trial:
        return "rides against the clock"
    if task != "go_back":
        return None
    if riders[rider].leader:
        return "is the leader of his team"
    behind = moment.on_road & (moment.distance_m < moment.distance_m[rider] - _WITH_HIM_M)
    waiting = (one.leader and one.team == riders[rider].team for one in compress(riders, behind))
    return None if any(waiting) else "has no leader behind him"


def _ride_again(scenario: Scenario, seed: int, recording: Recording, from_s: float) -> Recording:
    race = Race(scenario, seed=seed)
    race.advance(from_s)
    return record_race(race, recording)
