"""The same trips on the same roads, in `peloton traffic` and in SUMO's mesoscopic model.

    python benchmarks/traffic_beside_sumo.py MAP CARS [OPTIONS FOR SUMO]

It needs `sumo`, `duarouter` and `netconvert` on the path, which `pip install eclipse-sumo` brings. SUMO is
given the roads as Peloton reads them (length, lanes, time to drive, allowed turns), so that the models differ
and the maps do not. Times are the CPU seconds of whole commands, with the map already prepared.
"""

import resource
import subprocess
import sys
import time
import xml.etree.ElementTree as ET
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import peloton
from peloton.raceday.traffic.api import traffic_simulation
from peloton.routing.graph import indices

TRIP_COLUMNS = ["depart_s", "from_lat", "from_lon", "to_lat", "to_lon"]
CAR = {"id": "DEFAULT_VEHTYPE", "length": 5, "minGap": 2.5, "speedDev": 0}  # 7.5 m, and all equally fast


def write_xml(path, root, rows):
    """Each row is a tag and its attributes."""
    tree = ET.Element(root)
    for tag, attributes in rows:
        ET.SubElement(tree, tag, {name: str(value) for name, value in attributes.items()})
    ET.ElementTree(tree).write(path)
    return path


def cpu_s(*command):
    """The CPU time that a command takes."""
    before_s = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before_s


def write_network(folder, simulation):
    """SUMO refuses a road that ends where it began, so those are left out."""
    network, edges, turns = simulation.roadmap.network, simulation.town.edges, simulation.town.turns
    used = np.flatnonzero(edges["drivable"] & (network.tail != network.head))
    graph = network.graph
    places = dict(zip(network.head.tolist(), zip(graph.east_m, graph.north_m, strict=True), strict=True))
    nodes = [("node", {"id": node, "x": x, "y": y, "type": "priority"}) for node, (x, y) in places.items()]
    roads = [
        (
            "edge",
            {
                "id": edge,
                "from": network.tail[edge],
                "to": network.head[edge],
                "numLanes": edges["lanes"][edge],
                "length": edges["length_m"][edge],
                "speed": edges["length_m"][edge] / edges["time_s"][edge],
            },
        )
        for edge in used
    ]
    allowed = np.isin(turns["before"], used) & np.isin(turns["after"], used) & np.isfinite(turns["time_s"])
    links = [
        ("connection", {"from": before, "to": after, "fromLane": lane, "toLane": onto})
        for before, after in turns[["before", "after"]][allowed].tolist()
        for lane in range(edges["lanes"][before])
        for onto in range(edges["lanes"][after])
    ]
    links += [("connection", {"from": edge}) for edge in np.setdiff1d(used, turns["before"][allowed])]
    subprocess.run(
        [
            *("netconvert", "--no-internal-links", "--no-warnings", "--precision=4"),
            f"--node-files={write_xml(folder / 'nodes.xml', 'nodes', nodes)}",
            f"--edge-files={write_xml(folder / 'edges.xml', 'edges', roads)}",
            f"--connection-files={write_xml(folder / 'links.xml', 'connections', links)}",
            f"--output-file={folder / 'net.xml'}",
        ],
        check=True,
        capture_output=True,
    )


def quickest_ways(simulation):
    """For each car, the turns of its quickest way on empty roads."""
    questions = simulation.town.questions.copy()
    turns = simulation.news.guide.answer(questions, indices(np.arange(len(questions))))
    return [simulation.town.turns[turns[one.first : one.first + one.count]] for one in questions]


def write_trips(folder, simulation):
    """Write the trips that SUMO can be given, with the direction in which each car starts and ends.

    Returns how many there are, and the mean time that Peloton charges them for slowing at turns.
    """
    network, rows, turning_s = simulation.roadmap.network, [("vType", CAR)], {}

    def along_m(edge, on_road_m):
        length_m = network.length_m[edge]
        return round(max(min(length_m - on_road_m if edge % 2 else on_road_m, length_m - 0.01), 0), 3)

    for number, (car, way) in enumerate(zip(simulation.town.cars, quickest_ways(simulation), strict=True)):
        edges = np.append(way["before"][:1], way["after"])
        if (
            len(way)
            and car.start_road != car.goal_road
            and (network.tail[edges] != network.head[edges]).all()
        ):
            turning_s[number] = way["time_s"].sum()
            start = {"from": edges[0], "departPos": along_m(edges[0], car.start_m)}
            end = {"to": edges[-1], "arrivalPos": along_m(edges[-1], car.goal_m)}
            rows.append(("trip", {"id": number, "depart": round(car.depart_s, 2), **start, **end}))
    write_xml(folder / "trips.xml", "routes", rows)
    trips = simulation.trips
    table = pd.DataFrame(np.column_stack([trips.depart_s, trips.start, trips.end])[list(turning_s)])
    table.to_csv(folder / "trips.csv", index=False, header=TRIP_COLUMNS)
    return len(table), np.mean(list(turning_s.values()))


def report(name, time_s, trip_s, distance_m, waiting_s):
    print(
        f"{name:8}{time_s:6.1f} s of CPU; {trip_s.count():,} arrive; the mean trip is "
        f"{distance_m.mean():,.0f} m in {trip_s.mean():.1f} s, of which {waiting_s.mean():.1f} s waiting"
    )


def run_peloton(folder, path):
    time_s = cpu_s(
        "peloton", "traffic", path, "--trips", folder / "trips.csv", "--each-trip", folder / "ours.csv"
    )
    trips = pd.read_csv(folder / "ours.csv")
    report("Peloton", time_s, trips["trip_s"], trips["distance_m"], trips["queued_s"])
    roadmap, start_s = peloton.RoadMap.load(path), time.process_time()
    peloton.traffic(roadmap, trips=folder / "trips.csv")
    print(f"{'':8}{time.process_time() - start_s:6.1f} s in a program that has already loaded Peloton")


def run_sumo(folder, options):
    """Routes come from duarouter's contraction hierarchy, and are kept however the traffic turns out."""
    common = "-n", folder / "net.xml", "--no-step-log", "--no-warnings", "--xml-validation=never"
    routes, theirs, totals = (folder / f"{name}.xml" for name in ("routes", "theirs", "totals"))
    routing_s = cpu_s(
        *("duarouter", *common, "--routing-algorithm=CH", "--weights.minor-penalty=0"),
        *("-r", folder / "trips.xml", "-o", routes, "--alternatives-output=NUL"),
    )
    driving_s = cpu_s(
        *("sumo", *common, *options, "--mesosim", "-r", routes),
        *("--tripinfo-output", theirs, "--statistic-output", totals),
    )
    trips = pd.read_xml(theirs, parser="etree")
    trip_s, waiting_s = (trips[column] + trips["departDelay"] for column in ("duration", "timeLoss"))
    report("SUMO", routing_s + driving_s, trip_s, trips["routeLength"], waiting_s)
    teleported = ET.parse(totals).find("teleports").get("total")
    print(f"{'':8}{routing_s:6.1f} s to route and {driving_s:.1f} s to drive; {teleported} cars teleported")


def main(path, cars, options):
    roadmap = peloton.RoadMap.load(path)
    with traffic_simulation(roadmap, cars, None, None, 1, 0, 0, False) as day, TemporaryDirectory() as name:
        folder = Path(name)
        write_network(folder, day)
        peloton.traffic(roadmap, cars=1)  # so that compiling is not timed
        count, turning_s = write_trips(folder, day)
        print(f"{count:,} trips. Peloton charges each {turning_s:.1f} s for its turns, and SUMO nothing.")
        run_peloton(folder, path)
        run_sumo(folder, options)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), sys.argv[3:])
