"""How well and how fast the navigator follows simulated drives between random places on a map.

    python benchmarks/navigate.py MAP.osm.pbf [DRIVES] [NOISE_M]

Each drive is at 12 m/s, with no fix in tunnels and noise on position, speed and heading. Half of the drives
keep to the route, so that any new route is a false alarm; the others take one wrong turn.
"""

import math
import sys
import time

import numpy as np

from peloton import RoadMap
from peloton.base.geometry import EARTH_RADIUS_M, apart_m
from peloton.formats.tracks.nmea import Fix
from peloton.maps.modes import Mode
from peloton.maps.network import Spot
from peloton.maps.planner import Stop
from peloton.maps.trace import Trace
from peloton.raceday.navigation.navigator import Navigator

SPEED_MPS, SHORTEST_M, LONGEST_M = 12.0, 2000.0, 8000.0


def random_trip(roadmap, draw):
    network, planner = roadmap.network, roadmap.planner(Mode.CAR)
    roads = np.flatnonzero(roadmap.prepared.joined & Mode.CAR)
    while True:
        ends = [Spot(road, network.length_m[2 * road] / 2) for road in draw.choice(roads, 2).tolist()]
        trace = planner.trace(ends)
        if trace and SHORTEST_M < trace.distance_m[-1] < LONGEST_M and not turns_back(trace):
            return trace, ends[1]


def turns_back(trace):
    return (trace.edges[1:] == trace.edges[:-1] ^ 1).any()


def with_a_wrong_turn(roadmap, trace, end, draw):
    """The drive, and the distance at which it leaves the route."""
    network, planner = roadmap.network, roadmap.planner(Mode.CAR)
    for at in draw.permutation(np.arange(2, len(trace.edges) - 1)):
        for wrong in network.leaving(network.head[trace.edges[at - 1]]).tolist():
            other = wrong not in (trace.edges[at], trace.edges[at - 1] ^ 1) and network.length_m[wrong] > 60
            if other and network.modes[wrong] & Mode.CAR and (rest := planner.trace([Stop(wrong, 0.0), end])):
                before = Trace(trace.edges[:at], trace.start_m[:at], trace.end_m[:at])
                return Trace.joined([before, rest]), trace.distance_m[at]
    return trace, None


def drive(network, trace, noise_m, draw):
    """The true positions and the fixes."""
    at_m = np.append(np.arange(0, trace.distance_m[-1], SPEED_MPS), trace.distance_m[-1] - 0.01)
    piece = np.searchsorted(trace.distance_m, at_m, "right") - 1
    edges, along_m = trace.edges[piece], trace.start_m[piece] + at_m - trace.distance_m[piece]
    true = np.array(network.locate(edges, along_m))
    off_deg = np.degrees(draw.normal(0, noise_m, true.shape) / EARTH_RADIUS_M)
    lat, lon = true + off_deg / [[1], [math.cos(math.radians(true[0, 0]))]]
    heading_rad = network.heading_rad(edges, along_m - 3, along_m + 3) + draw.normal(0, 0.1, len(lat))
    speed_mps, lost = draw.normal(SPEED_MPS, 0.2, len(lat)), network.roads["tunnel"][edges // 2]
    return true.T, [
        Fix(s) if lost[s] else Fix(s, lat[s], lon[s], speed_mps=speed_mps[s], heading_rad=heading_rad[s])
        for s in range(len(lat))
    ]


def main(path, drives="40", noise_m="4"):
    roadmap, draw = RoadMap.load(path), np.random.default_rng(1)
    network, off_m, fix_s, new_route_s, noticed_s = roadmap.network, [], [], [], []
    false_alarms = faithful_m = arrivals = waits = 0
    for number in range(int(drives)):
        trace, end = random_trip(roadmap, draw)
        trace, wrong_m = with_a_wrong_turn(roadmap, trace, end, draw) if number % 2 else (trace, None)
        navigator = Navigator(roadmap, tuple(map(float, network.locate(2 * end.road, end.along_m))))
        rerouted = []
        for true, fix in zip(*drive(network, trace, float(noise_m), draw), strict=True):
            start_s = time.process_time()
            now = navigator.take(fix)
            (new_route_s if now.rerouted else fix_s).append(time.process_time() - start_s)
            rerouted += [fix.time_s] * now.rerouted
            off_m += [] if now.lat is None else [apart_m(*true, now.lat, now.lon)]
        arrivals, waits = arrivals + now.arrived, waits + navigator.look_ahead.misses - 1
        if wrong_m is None:
            false_alarms, faithful_m = false_alarms + len(rerouted), faithful_m + trace.distance_m[-1]
        else:
            after_s = np.array(rerouted) - wrong_m / SPEED_MPS
            noticed_s.append(min(after_s[after_s > -2], default=math.inf))
    print(f"{arrivals} of {drives} drives arrive, in {len(off_m):,} fixes")
    print(
        "Off by {:.1f} m (median), {:.1f} m (99%), {:.0f} m (most)".format(
            *np.percentile(off_m, [50, 99, 100])
        )
    )
    print(f"{false_alarms} false new routes in {faithful_m / 1000:.0f} km")
    print(f"A wrong turn is answered in {np.median(noticed_s):.1f} s (median), {max(noticed_s):.1f} s (most)")
    print(f"After a drive's first, {waits} routes were not ready")
    fix_ms, new_route_ms = (1000 * np.median(times_s) for times_s in (fix_s, new_route_s))
    print(f"A fix takes {fix_ms:.1f} ms; with a new route, {new_route_ms:.0f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
