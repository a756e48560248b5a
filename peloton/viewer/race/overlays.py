"""Ways to colour the riders that show the model at work."""

from collections.abc import Sequence

import numpy as np

from peloton.race.recorded.recording import Recording
from peloton.viewer.graphics.colours import Colour, Colours, graded, palette, rgb

OVERLAYS = {
    "teams": "Teams",
    "shelter": "Shelter",
    "reserve": "W′ left",
    "task": "Task",
    "sight": "Field of view",
}

_SHELTER_STOPS, _SHELTER = (0.0, 0.2, 0.4, 0.6), palette("#f0402f #ffd23f #7fd8e8 #2f6bff")
_RESERVE_STOPS, _RESERVE = (0.0, 0.35, 0.7, 1.0), palette("#f0402f #ff9d2e #f2ee5a #35d0a0")
_TASKS = {
    "Attacking": (rgb("#f0402f"), ("attack", "bridge", "solo", "sprint")),
    "Marking": (rgb("#ff8fd0"), ("mark",)),
    "Pulling": (rgb("#ffc21f"), ("set_tempo", "chase", "work", "lead_out", "pace_climb", "time_trial")),
    "Helping": (
        rgb("#35d0a0"),
        ("protect", "go_back", "ride_in_the_train", "fetch_bottles", "carry_bottles"),
    ),
    "Sitting in": (rgb("#dfe6f2"), ("sit_in", "sit_on", "wait_to_sprint", "hunt_points", "move_up")),
    "Easing off": (rgb("#4d7dff"), ("sit_up", "gruppetto", "stop")),
}
_OTHER_TASK = rgb("#b9a8ff")


def task_colour(task: str) -> Colour:
    """Colour a task by its kind. All tasks that are not listed here share one colour."""
    return next((colour for colour, tasks in _TASKS.values() if task in tasks), _OTHER_TASK)


def is_pulling(task: str) -> bool:
    """Tell whether a task is one of riding in the wind for others."""
    return task in _TASKS["Pulling"][1]


def reserve_colour(w_balance_frac: float) -> Colour:
    """Colour a share of W′, from red when it is empty to green when it is full."""
    return tuple(graded(w_balance_frac, _RESERVE_STOPS, _RESERVE).tolist())


def overlay_tints(overlay: str, recording: Recording, frame: int, kits: Colours) -> Colours:
    """Colour the riders' kits as an overlay shows them at a frame of the recording."""
    match overlay:
        case "shelter":
            colours = graded(1 - recording.values("exposure", frame), _SHELTER_STOPS, _SHELTER)
        case "reserve":
            colours = graded(recording.values("w_balance_frac", frame), _RESERVE_STOPS, _RESERVE)
        case "task":
            by_task = np.array([*map(task_colour, recording.tasks)], np.uint8)
            colours = by_task[recording.channels["task"][frame]]
        case _:
            return kits
    return np.stack([colours, colours, kits[:, 2], colours, colours], axis=1)


def legend(overlay: str, tasks: Sequence[str]) -> list[tuple[str, Colour]]:
    """List the labels and colours that explain an overlay. `tasks` are those of the recording."""
    if overlay == "task":
        others = [("Other", _OTHER_TASK)] * (_OTHER_TASK in map(task_colour, tasks))
        return [(name, colour) for name, (colour, _) in _TASKS.items()] + others
    scales = {"shelter": (_SHELTER_STOPS, _SHELTER), "reserve": (_RESERVE_STOPS, _RESERVE)}
    if overlay not in scales:
        return []
    return [(f"{stop:.0%}", tuple(colour.tolist())) for stop, colour in zip(*scales[overlay], strict=True)]
