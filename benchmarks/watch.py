"""Frames a second and seek times of the window, at 1280×720 with 176 riders.

    xvfb-run -s "-screen 0 1280x720x24" python benchmarks/watch.py [COURSE]

Under Xvfb the drawing is done in software. Frames are not held to 60 a second here, as they are in use.
"""

import sys
import time

import numpy as np

from peloton import Scenario
from peloton.viewer.graphics.opengl import open_window
from peloton.viewer.race.broadcast import Broadcast
from peloton.viewer.race.team_car import TeamCar
from peloton.viewer.race.window import RaceWindow

FRAMES, SEEKS, STARTS = 100, 40, (0.1, 0.4, 0.7)
SHOTS = {  # the rate, the width of the view, and whether a rider's card is open
    "60×, as the director frames it": (60, None, False),
    "60×, close on the bunch": (60, 60, True),
    "1×, close on the bunch": (1, 60, True),
    "600×": (600, None, False),
    "60×, the whole course": (60, 1e7, False),
    "60×, counting the odds": (60, None, False),
}


def timed_frame_s(viewer):
    start_s = time.perf_counter()
    viewer.show_frame(1 / 60)
    return time.perf_counter() - start_s


def frames_s(viewer, rate, width_m, card):
    broadcast, times_s = viewer.broadcast, []
    for share in STARTS:
        broadcast.leave_to_director()
        broadcast.rate, broadcast.width_m, broadcast.subject = rate, width_m, "favourites"
        broadcast.seek_distance(share * broadcast.recording.course.distance_m)
        if card:
            broadcast.select(int(broadcast.company[len(broadcast.company) // 2]))
            broadcast.settle()
        viewer.show_frame(0)
        times_s += [timed_frame_s(viewer) for _ in range(FRAMES)]
    return np.array(times_s)


def seek_s(viewer, share):
    """From a click on the profile to the picture on the screen."""
    start_s = time.perf_counter()
    viewer.broadcast.seek_distance(share * viewer.broadcast.recording.course.distance_m)
    viewer.show_frame(0)
    viewer.show_frame(0)  # a frame is composed in one call, and shown in the next
    return time.perf_counter() - start_s


def main(source="mountain"):
    car = TeamCar(Scenario.load(source), 1)
    recording = car.start()
    viewer = RaceWindow(open_window(1280, 720, visible=True), Broadcast(recording, car))
    viewer.window.set_vsync(False)
    print(f"{recording.course.name}, {len(recording.riders)} riders")
    for name, shot in SHOTS.items():
        if "odds" in name:
            viewer.broadcast.toggle_odds()
        cpu_s = time.process_time()
        times_s = frames_s(viewer, *shot)
        cpu_ms, slow_ms = (
            1000 * (time.process_time() - cpu_s) / len(times_s),
            1000 * np.quantile(times_s, 0.99),
        )
        print(
            f"{name:32}{1 / times_s.mean():4.0f} frames/s; 99% under {slow_ms:3.0f} ms; CPU {cpu_ms:4.1f} ms"
        )
    viewer.broadcast.toggle_odds()
    viewer.broadcast.leave_to_director()
    times_s = [seek_s(viewer, share) for share in np.random.default_rng(1).random(SEEKS)]
    print(f"{SEEKS} seeks: median {1000 * np.median(times_s):.0f} ms, longest {1000 * max(times_s):.0f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
