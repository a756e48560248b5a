"""How fast 20,000 cars are simulated and drawn, and how soon the editor follows an edit.

    python benchmarks/traffic.py day MAP
    python benchmarks/traffic.py rush MAP
    xvfb-run -s "-screen 0 1280x720x24" python benchmarks/traffic.py window MAP
    python benchmarks/traffic.py edit MAP

In a `day` the cars set off over two hours; in a `rush` within five minutes, so that all are out at once.
"""

import sys
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from peloton import RoadMap
from peloton.course.editing.session import EditSession
from peloton.formats.geo.map_edits import Edit
from peloton.maps.editing.draft import place_text
from peloton.raceday.traffic.demand import PERIOD_S, trips_on
from peloton.raceday.traffic.editor_traffic import Commuters
from peloton.raceday.traffic.engine.state import ARRIVED
from peloton.raceday.traffic.simulation import Simulation
from peloton.viewer.graphics.opengl import open_window
from peloton.viewer.maps.traffic import SIZE_PX, TrafficView
from peloton.viewer.maps.window import MapWindow

CARS, RUSH_S, FRAMES = 20_000, 300.0, 150


def simulation_of(path, period_s):
    roadmap = RoadMap.load(path)
    kerb = roadmap.kerb()
    trips = trips_on(kerb, roadmap, CARS, None, 1)
    simulation = Simulation(roadmap, kerb, replace(trips, depart_s=trips.depart_s * period_s / PERIOD_S))
    simulation.run(1)
    return simulation


def day(path, period_s=PERIOD_S):
    simulation, minutes_s, most = simulation_of(path, period_s), [], 0
    while not simulation.over:
        start_s = time.perf_counter()
        simulation.run(simulation.now_s + 60)
        minutes_s.append(time.perf_counter() - start_s)
        most = max(most, simulation.town.edges["cars"].sum())
    cars = simulation.town.cars
    print(
        f"{np.sum(cars['status'] == ARRIVED):,} arrive, {most:,} at most at once; "
        f"{simulation.now_s:.0f} s in {sum(minutes_s):.1f} s: "
        f"{simulation.now_s / sum(minutes_s):.0f}× real time, {60 / max(minutes_s):.0f}× in the worst minute"
    )


def rush(path):
    day(path, RUSH_S)


def window(path):
    simulation = simulation_of(path, 60.0)
    simulation.run(90)
    view = TrafficView(simulation)
    shell = MapWindow(open_window(*SIZE_PX, visible=True), view)
    shell.window.set_vsync(False)
    print(f"{simulation.town.edges['cars'].sum():,} cars on the road")
    whole = view.camera
    town = replace(
        whole, focus=complex(view.ground(*np.median(simulation.trips.start, axis=0))), width_m=5000.0
    )
    for name, camera, rate, pan in (
        *(("", whole, 1, 0), ("whole map", whole, 1, 0), ("dragging", whole, 1, 1)),
        *(("5 km", town, 1, 0), ("30×", whole, 30, 0)),
    ):
        view.camera = camera
        view.traffic.rate = 0
        for _ in range(20):  # until the ground has been smoothed
            shell.show_frame(0)
        view.traffic.rate, from_s, times_s, moments = rate, view.traffic.playback.moment.time_s, [0.03], set()
        for frame in range(FRAMES if name else 10):
            start_s = time.perf_counter()
            view.pan(pan * (8 + 5j) * (-1) ** (frame // 15))
            shell.show_frame(times_s[-1])
            times_s.append(time.perf_counter() - start_s)
            moments.add(view.traffic.playback.moment.time_s)
        if name:
            print(
                f"{name:10}{FRAMES / sum(times_s[1:]):4.0f} frames/s, "
                f"the cars moved in {len(moments) / FRAMES:.0%}, worst {max(times_s[1:]):.2f} s; "
                f"the clock ran at {(view.traffic.playback.moment.time_s - from_s) / sum(times_s[:-1]):.0f}×"
            )


def edit(path):
    with TemporaryDirectory() as folder:
        session = EditSession(Path(path), edits=Path(folder, "map.edits.toml"))
    commuters = Commuters(session, CARS, 1)
    simulation = commuters.go_on(None)
    simulation.run(300)
    places = tuple(place_text(*position) for position in simulation.trips.start[:4])
    shut = place_text(*simulation.trips.start[9])
    session.redraw(session.state.sketch.through(places))
    for name, change in (
        ("waypoint", lambda: session.redraw(session.state.sketch.through(places[::-1]))),
        ("draw", lambda: session.edit(Edit("draw", points=places[:2]))),
        ("lanes", lambda: session.edit(Edit("set", at=places[2], lanes=2))),
        ("close", lambda: session.edit(Edit("close", at=shut))),
    ):
        start_s = time.perf_counter()
        change()
        routed_s = time.perf_counter()
        simulation = commuters.go_on(simulation)
        print(f"{name:9} course {routed_s - start_s:.2f} s; traffic {time.perf_counter() - routed_s:.2f} s")


if __name__ == "__main__":
    {part.__name__: part for part in (day, rush, window, edit)}[sys.argv[1]](sys.argv[2])
