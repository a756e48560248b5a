"""A simulation that keeps up with a clock on a thread of its own, so that a window never waits for it."""

import time
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from peloton.maps.network import Records
from peloton.raceday.traffic.engine.state import ARRIVED, NO_ROUTE, STEP_S
from peloton.raceday.traffic.simulation import Simulation

_TURN_S = 0.02  # of work, after which the cars are shown as far as they have come
_WORKER = ThreadPoolExecutor(1, "traffic")


class Moment(NamedTuple):
    """The cars at one time. `held` includes the cars that cannot leave the kerb."""

    time_s: float
    sightings: Records
    moving: int
    held: int
    arrived: int
    no_route: int
    over: bool


class Playback:
    """Plays a simulation for a window.

    `moment` is the latest that has been worked out. If the work takes too long, the clock runs slower.
    """

    def __init__(self, simulation: Simulation) -> None:
        self._simulation, self._due_s = simulation, 0.0
        self._next: Future[Moment] | None = None
        self.moment = self._reach(simulation.now_s)

    def halted(self) -> Simulation:
        """The simulation, which is the caller's until the next `play`."""
        if self._next:
            self.moment, self._next = self._next.result(), None
        return self._simulation

    def play(self, for_s: float) -> None:
        """Let so much more time pass. It does not wait for the work."""
        self._due_s += for_s
        if self._next is None or self._next.done():
            self.halted()
            if self._due_s and not self.moment.over:
                self._next, self._due_s = _WORKER.submit(self._reach, self.moment.time_s + self._due_s), 0.0

    def _reach(self, time_s: float) -> Moment:
        simulation, deadline_s = self._simulation, time.thread_time() + _TURN_S
        while simulation.now_s + STEP_S <= time_s and time.thread_time() < deadline_s:
            simulation.step()
        time_s = min(time_s, simulation.now_s + STEP_S)
        sightings, town = simulation.sightings(time_s), simulation.town
        held, statuses = (
            int(sightings["held"].sum()),
            np.bincount(town.cars["status"], minlength=NO_ROUTE + 1),
        )
        counts = len(sightings) - held, held + town.clock["waiting"][0], statuses[ARRIVED], statuses[NO_ROUTE]
        return Moment(time_s, sightings, *counts, simulation.over)
