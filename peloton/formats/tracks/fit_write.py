"""A pacing plan as FIT files for a bike computer: a course that prompts each power, or a workout."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fit_tool.fit_file_builder import FitFileBuilder
from fit_tool.profile import profile_type as kinds
from fit_tool.profile.messages.course_message import CourseMessage
from fit_tool.profile.messages.course_point_message import CoursePointMessage
from fit_tool.profile.messages.event_message import EventMessage
from fit_tool.profile.messages.file_id_message import FileIdMessage
from fit_tool.profile.messages.lap_message import LapMessage
from fit_tool.profile.messages.record_message import RecordMessage
from fit_tool.profile.messages.workout_message import WorkoutMessage
from fit_tool.profile.messages.workout_step_message import WorkoutStepMessage

from peloton.formats.common.files import write_bytes

_NAME_BYTES = 31
_WATTS_OFFSET = 1000  # in a workout, a smaller number is a percentage of FTP
_BAND_FRAC, _LEAST_BAND_W = 0.04, 8.0  # either side of a target


@dataclass(frozen=True)
class Prompt:
    """Words for the screen, with one of FIT's kinds of course point, such as `danger`, for their icon."""

    text: str
    kind: str = "generic"


@dataclass(frozen=True)
class Point:
    """A place on the course and when the plan reaches it. The device shows its `prompts` there."""

    distance_m: float
    time_s: float
    lat_deg: float
    lon_deg: float
    height_m: float
    prompts: tuple[Prompt, ...] = ()


@dataclass(frozen=True)
class Step:
    """A step of a workout: a power to hold for a distance."""

    name: str
    length_m: float
    power_w: float


def write_fit_course(path: Path, name: str, points: Sequence[Point]) -> None:
    """Write a FIT course. The points' times drive the device's virtual partner."""
    start_ms = 1000 * round(time.time())

    def place(point: Point) -> dict[str, float]:
        at_ms = start_ms + 1000 * round(point.time_s)
        return {
            "timestamp": at_ms,
            "position_lat": point.lat_deg,
            "position_long": point.lon_deg,
            "distance": point.distance_m,
        }

    first, last = points[0], points[-1]
    end_ms, timer = place(last)["timestamp"], kinds.Event.TIMER
    lap = _message(
        LapMessage,
        timestamp=end_ms,
        start_time=start_ms,
        total_elapsed_time=last.time_s,
        total_timer_time=last.time_s,
        total_distance=last.distance_m,
        start_position_lat=first.lat_deg,
        start_position_long=first.lon_deg,
        end_position_lat=last.lat_deg,
        end_position_long=last.lon_deg,
    )
    messages = [
        _message(CourseMessage, course_name=_short(name), sport=kinds.Sport.CYCLING),
        lap,
        _message(EventMessage, timestamp=start_ms, event=timer, event_type=kinds.EventType.START),
        *(_message(RecordMessage, altitude=point.height_m, **place(point)) for point in points),
        *(
            _message(
                CoursePointMessage,
                type=kinds.CoursePoint[prompt.kind.upper()],
                course_point_name=_short(prompt.text),
                **place(point),
            )
            for point in points
            for prompt in point.prompts
        ),
        _message(EventMessage, timestamp=end_ms, event=timer, event_type=kinds.EventType.STOP_DISABLE_ALL),
    ]
    _write(path, kinds.FileType.COURSE, messages)


def write_fit_workout(path: Path, name: str, steps: Sequence[Step]) -> None:
    """Write a FIT workout. Each step lasts a distance, with a band of power round its target."""
    messages = [
        _message(
            WorkoutMessage, workout_name=_short(name), sport=kinds.Sport.CYCLING, num_valid_steps=len(steps)
        )
    ]
    for number, step in enumerate(steps):
        band_w = max(_BAND_FRAC * step.power_w, _LEAST_BAND_W)
        messages.append(
            _message(
                WorkoutStepMessage,
                message_index=number,
                workout_step_name=_short(step.name),
                intensity=kinds.Intensity.ACTIVE,
                duration_type=kinds.WorkoutStepDuration.DISTANCE,
                duration_distance=step.length_m,
                target_type=kinds.WorkoutStepTarget.POWER,
                target_value=0,
                custom_target_value_low=_WATTS_OFFSET + max(round(step.power_w - band_w), 1),
                custom_target_value_high=_WATTS_OFFSET + round(step.power_w + band_w),
            )
        )
    _write(path, kinds.FileType.WORKOUT, messages)


def _short(name: str) -> str:
    return name.encode()[:_NAME_BYTES].decode(errors="ignore")


def _message(kind: Any, **fields: object) -> Any:
    message = kind()
    for name, value in fields.items():
        setattr(message, name, value)
    return message


def _write(path: Path, kind: Any, messages: list[Any]) -> None:
    now_s = round(time.time())
    maker = kinds.Manufacturer.DEVELOPMENT.value
    identity = _message(
        FileIdMessage,
        type=kind,
        manufacturer=maker,
        product=0,
        serial_number=now_s,
        time_created=1000 * now_s,
    )
    builder = FitFileBuilder(auto_define=True, min_string_size=_NAME_BYTES + 1)
    builder.add_all([identity, *messages])
    write_bytes(path, builder.build().to_bytes())
