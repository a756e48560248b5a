"""The memory of a traffic simulation, as its kernels see it."""

from typing import NamedTuple

import numpy as np

from peloton.base.arrays import Floats
from peloton.maps.network import Records
from peloton.routing.graph import Indices

HEADWAY_S = 2.0  # in one lane: 1,800 cars an hour, the customary saturation flow
SPACING_M = 7.5  # of standing cars, bumper to bumper: 133 a kilometre
MOST_LANES = 3
STEP_S = 1.0
STREET_BYTES = 32

NOBODY = -1
PARKED, DRIVING, ARRIVED, NO_ROUTE = range(4)

EDGE = np.dtype(
    [
        ("length_m", float),
        ("time_s", float),  # to drive it alone
        ("gate_s", float),  # no car leaves it sooner
        ("shut_until_s", float),
        ("claimed_s", float),  # when `claimant` found it full
        ("refused_s", float),  # when a car at its kerb did
        ("delay_s", float),  # this hour, as are `longest_s` and `joined`
        ("longest_s", float),
        ("joined", np.int32),  # the cars that first came onto its street here
        ("left", np.int32),  # since the last news
        ("street", np.int32),
        ("lanes", np.int32),
        ("room", np.int32),
        ("cars", np.int32),
        ("parking", np.int32),  # of those, the ones whose trip ends on it
        ("first", np.int32),
        ("last", np.int32),
        ("wanted", np.int32),  # the full edge that its first car waits to enter, in this step
        ("claimant", np.int32),  # the edge that has waited longest for room on it
        ("seen", np.int32),  # from which edge the search for a ring came to it
        ("driven_by", np.int32),  # the last car to look back and find that it has been on it
        ("drivable", np.bool_),
        ("kerbs_turn", np.bool_),  # for the next room, as the last car came from a junction
        ("listed", np.bool_),
    ],
    align=True,
)
TURN = np.dtype(
    [
        ("time_s", float),
        ("barred_until_s", float),
        ("told_s", float),  # the wait that the news gives for it and the edge after it
        ("before", np.int32),
        ("after", np.int32),
    ],
    align=True,
)
CAR = np.dtype(
    [
        ("depart_s", float),
        ("start_m", float),  # along `start_road`, as it is drawn
        ("goal_m", float),
        ("from_m", float),  # along `edge`, where it was at `entered_s`
        ("entered_s", float),
        ("end_s", float),  # when it would reach the end of `edge`, with nothing in its way
        ("park_s", float),  # the same for its goal, if that is on `edge`
        ("ready_s", float),  # it was held up until then
        ("counted_s", float),  # its delay is in the tallies up to then
        ("street_delay_s", float),
        ("driven_s", float),  # what its way so far takes with nothing in it
        ("driven_m", float),
        ("asked_s", float),
        ("expected_s", float),  # the least wait that the news has given for its way since then
        ("way", np.int64),  # where its turns start in `Town.ways`: those it has taken, then the rest
        ("arrived_s", float),
        ("start_road", np.int32),
        ("goal_road", np.int32),
        ("status", np.int32),
        ("edge", np.int32),
        ("ahead", np.int32),
        ("behind", np.int32),
        ("edition", np.int32),  # of the news, when it last heard it
        ("hop", np.int32),  # how many turns it has taken
        ("hops", np.int32),
        ("streets", np.uint8, STREET_BYTES),  # a bit for each that it has been on, shared by many streets
        ("asking", np.bool_),
    ],
    align=True,
)
BARRIER = np.dtype(
    [("closes_s", float), ("opens_s", float), ("at", np.int32), ("on_turn", np.bool_)], align=True
)
CLOCK = np.dtype(
    [
        ("now_s", float),
        ("reopened_s", float),  # when the news last told of a road that the race has left
        ("ways", np.int64),
        ("edition", np.int32),
        ("barriers", np.int32),  # how many have gone up
        ("departed", np.int32),
        ("listed", np.int32),
        ("waiting", np.int32),
        ("asking", np.int32),
        ("done", np.int32),
        ("jammed", np.bool_),  # whether a car has found the next road full in this step
    ],
    align=True,
)
SIGHTING = np.dtype(
    [
        ("along_m", float),
        ("aside", np.float32),  # in lanes, to the right of the middle of the road
        ("car", np.int32),
        ("edge", np.int32),
        ("held", np.bool_),
    ],
    align=True,
)


def records(count: int, dtype: np.dtype[np.void]) -> Records:
    """Make zeroed records whose fields read as attributes, in plain Python as in a kernel."""
    return np.zeros(count, np.dtype((np.record, dtype)))


class Town(NamedTuple):
    """All that the kernels read and write.

    `clock` is one record, which also counts the entries of the last four.
    """

    clock: Records
    edges: Records
    turns: Records
    cars: Records
    questions: Records  # by car
    barriers: Records  # each shuts an edge or a turn, in order of time
    departures: Indices  # the parked cars, in order of time
    wake_s: Floats  # by edge: when its next car is due
    since_s: Floats  # beside `listed`, while that is sorted
    listed: Indices  # edges that are still to be looked at in this step
    waiting: Indices  # cars that are due to pull out
    asking: Indices
    ways: Indices
