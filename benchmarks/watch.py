"""Frames a second from every camera, and seek times, at 1280×720 with 176 riders. It takes under a minute.

    xvfb-run -s "-screen 0 1280x720x24" python benchmarks/watch.py

Under Xvfb the drawing is done in software. Frames are not held to 60 a second here, as they are in use.
"""

import time

import numpy as np

from peloton import Scenario
from peloton.viewer.graphics.opengl import is_software, open_window
from peloton.viewer.race.broadcast import Broadcast
from peloton.viewer.race.cameras.angles import Angle
from peloton.viewer.race.team_car import TeamCar
from peloton.viewer.race.window import RaceWindow

FRAMES, SETTLING, SEEKS = 22, 4, 12
# The shares of each course at which filming ends: on a plain and in a sprint, and on a crowded pass
SPOTS = {"flat": (0.35, 0.9996), "mountain": (0.41,)}
SHOTS = {  # the camera, the rate and the width of the view
    **{f"{angle.value}, 1×": (angle, 1, None) for angle in Angle},
    "motorbike at the front, 1×": (Angle.AHEAD, 1, None, "front"),  # with the second camera on the bunch
    "helicopter, 60×": (None, 60, None),
    "helicopter, 600×": (None, 600, None),
    "the whole course, 60×": (None, 60, 1e7),
}


def timed(viewer, frames):
    """The time on the clock and on the processors, for each frame."""
    start_s = np.array([time.perf_counter(), time.process_time()])
    for _ in range(frames):
        viewer.show_frame(1 / 30)
    return (np.array([time.perf_counter(), time.process_time()]) - start_s) / frames


def frame_s(viewer, share, angle, rate, width_m, subject="favourites"):
    broadcast = viewer.broadcast
    broadcast.angle, broadcast.rate, broadcast.width_m, broadcast.subject = angle, rate, width_m, subject
    recording = broadcast.recording
    broadcast.seek(recording.passing_s(share * recording.course.distance_m) - rate * (SETTLING + FRAMES) / 30)
    viewer.screen.compose(patient=True)
    timed(viewer, SETTLING)
    return timed(viewer, FRAMES)


def seek_s(viewer, share, angle):
    """From a click on the profile to the picture, which is composed in one frame and shown in the next."""
    broadcast, start_s = viewer.broadcast, np.array([time.perf_counter(), time.process_time()])
    broadcast.angle, broadcast.rate, broadcast.width_m = angle, 1 if angle else 60, None
    broadcast.seek_distance(share * broadcast.recording.course.distance_m)
    viewer.show_frame(0)
    viewer.show_frame(0)
    return np.array([time.perf_counter(), time.process_time()]) - start_s


def main():
    frames_s, seeks_s, random = {name: [] for name in SHOTS}, [], np.random.default_rng(1)
    for course, shares in SPOTS.items():
        window, car = open_window(1280, 720, visible=True), TeamCar(Scenario.load(course), 1)
        window.set_vsync(False)
        viewer = RaceWindow(window, Broadcast(car.start(), car, detailed=not is_software()))
        for name, shot in SHOTS.items():
            frames_s[name] += [frame_s(viewer, share, *shot) for share in shares]
        angles = [None, *Angle] * SEEKS
        seeks_s += [
            seek_s(viewer, share, angle) for share, angle in zip(random.random(SEEKS), angles, strict=False)
        ]
        window.close()
    print(f"{'frames/s (CPU ms a frame)':28}{'plain':>11}{'sprint':>11}{'pass':>11}")
    for name, spots in frames_s.items():
        print(f"{name:28}" + "".join(f"{1 / clock_s:6.0f} ({1000 * cpu_s:2.0f})" for clock_s, cpu_s in spots))
    for name, (clock_s, cpu_s) in zip(
        ("median", "longest"), np.quantile(seeks_s, (0.5, 1), axis=0), strict=True
    ):
        print(f"{name} of {len(seeks_s)} seeks: {1000 * clock_s:.0f} ms (CPU {1000 * cpu_s:.0f} ms)")


if __name__ == "__main__":
    main()
