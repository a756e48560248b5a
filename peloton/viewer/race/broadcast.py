"""What is being watched: the moment, the pace, the subject and the open panels. It needs no window."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from peloton.race.recorded.groups import Group, groups_at, members
from peloton.race.recorded.recording import Moment, Recording
from peloton.ride.ghost import Ghost
from peloton.viewer import theme
from peloton.viewer.graphics.drawing import LEAST_FRAME
from peloton.viewer.race.cameras.angles import Angle, Subject
from peloton.viewer.race.cameras.auto_camera import AutoCamera, Shot
from peloton.viewer.race.cameras.follow_camera import CLOSEST_M, FollowCamera
from peloton.viewer.race.cameras.framing import RIDER_VIEW_M, fast_view_m, group_view_m, rider_for
from peloton.viewer.race.live_odds import OddsWorker
from peloton.viewer.race.overlays import OVERLAYS
from peloton.viewer.race.scene.stage import Stage
from peloton.viewer.race.team_car import CALLS, TeamCar, refusal_of
from peloton.viewer.widgets import Notice

RATES = (1, 2, 5, 10, 30, 60, 120, 300, 600)

_REGROUP_S = 0.2
_CLOSE_UP_M = 17.0  # in a narrower view, only one rider is framed
_CHOSEN_GROUND_RATE = 2.0  # the fastest that the director goes, when the viewer is on the ground
_ON_THE_GROUND_M, _ON_THE_GROUND_RATE = 30.0, 5.0  # for a wider or a faster view, the helicopter takes over


class Sighting(NamedTuple):
    """Where a ghost is. The gap is to the head of the race, and negative when the ghost is ahead."""

    name: str
    distance_m: float
    speed_mps: float
    gap_s: float


class Broadcast:
    """The state of the race window: the moment, the pace, the subject and the open panels.

    `rate`, `subject`, `angle` and `width_m` are the viewer's own choices; None leaves each to the
    `auto_camera`, which with `stay_close` keeps close to the front. A saved race has no `team_car`.
    `revision` counts changes that the panels should show at once. A `detailed` broadcast is for a graphics
    card.
    """

    def __init__(
        self,
        recording: Recording,
        team_car: TeamCar | None = None,
        ghost: Ghost | None = None,
        *,
        detailed: bool = False,
    ) -> None:
        self.detailed, self.replaying = detailed, False
        self.ghost = ghost
        self.odds: OddsWorker | None = None
        self.recording, self.team_car, self.auto_camera = recording, team_car, AutoCamera(recording)
        wind_mps = recording.weather["wind_east_mps"] + 1j * recording.weather["wind_north_mps"]
        self.stage = Stage(recording.course, wind_mps, detailed=detailed)
        self.follow_camera = FollowCamera(self.stage, LEAST_FRAME)
        self.kits = theme.kits(recording.riders)
        self.paused, self.stay_close, self.overlay = False, False, "teams"
        self.rate: float | None = None
        self.subject: int | str | None = None
        self.angle: Angle | None = None
        self.width_m: float | None = None
        self.selected: int | None = None
        self.team: str | None = None
        self.dialog: str | None = None
        self.typed, self.scroll, self.notice, self.revision = "", 0, Notice(), 0
        self.watched_s = self._grouped_s = 0.0
        self._sheet_is_due = False
        self.seek(0.0)

    @property
    def time_s(self) -> float:
        """The time of the race that is on show."""
        return self.moment.time_s

    @property
    def pace(self) -> float:
        """Seconds of race for each second of watching, when not paused."""
        on_the_ground = self.angle is not None and not self._angle_on_air(0).airborne
        own = min(self.shot.rate, _CHOSEN_GROUND_RATE) if on_the_ground else self.shot.rate
        return 1.0 if self.awaiting_order else self.rate or own

    @property
    def directed(self) -> bool:
        """Whether every choice is left to the automatic camera."""
        return (self.rate, self.subject, self.angle, self.width_m) == (None,) * 4

    @property
    def replay(self) -> Shot | None:
        """The replay that follows the finish, unless the viewer has chosen the pace or the subject."""
        return self.auto_camera.replay if self.rate is None and self.subject is None else None

    @property
    def awaiting_order(self) -> bool:
        """Whether the race is still being ridden again with a new order."""
        return self.team_car is not None and self.team_car.heard_s < math.inf

    @property
    def featured(self) -> int | None:
        """The rider whose figures are shown."""
        directed = self.selected is None and self.subject is None
        alone = self.shot.alone and self.moment.on_road[self.rider]
        return self.rider if directed and alone else self.selected

    @property
    def weather(self) -> dict[str, float]:
        """The weather where the camera is."""
        return self.recording.weather_at(self.follow_camera.along_m)

    @property
    def wind_mps(self) -> complex:
        """The wind where the camera is, as east + i north."""
        weather = self.weather
        return complex(weather["wind_east_mps"], weather["wind_north_mps"])

    @cached_property
    def groups(self) -> list[Group]:
        """The groups on the road, as they were a fifth of a second of watching ago at most."""
        return groups_at(self.recording, self.moment)

    @property
    def group(self) -> Group | None:
        """The group that the camera is with."""
        if self.subject == "ghost":
            return None
        return next((group for group in self.groups if self.rider in group.riders), None)

    @property
    def decided_s(self) -> float:
        """The time at which the race is won."""
        return self.auto_camera.shots[-1].start_s

    @property
    def sighting(self) -> Sighting | None:
        """Where the ghost is now, if there is one."""
        return self._sight(self.ghost, self.time_s) if self.ghost else None

    def play(self, elapsed_s: float) -> None:
        """Let so much of the viewer's own time pass."""
        if self.team_car and (recording := self.team_car.news()):
            self.recording, self.auto_camera = recording, AutoCamera(recording)
            self.revision += 1
        self.revision += self.notice.play(elapsed_s)
        before = self.moment
        self.watched_s += 0.0 if self.paused else elapsed_s
        time_s, result_s = (
            self.time_s + (0.0 if self.paused else self.pace * elapsed_s),
            self.auto_camera.result_s,
        )
        if self.replaying and (not self.replay or time_s >= self.replay.end_s):
            self.seek(result_s if self.replay else time_s)
        elif self.replay and self.time_s < result_s <= time_s:
            self.seek(self.replay.start_s, replaying=True)
        else:
            self._go_to(time_s)
            self._aim(before, elapsed_s)
        if self.odds and self.team_car and self.time_s < self.decided_s:
            self.odds.follow(self.team_car.scenario, self.time_s, self.decided_s - self.time_s)

    def seek(self, time_s: float, *, replaying: bool = False) -> None:
        """Go to a time of the race."""
        self.replaying = replaying
        self._go_to(time_s)
        self.settle()

    def seek_distance(self, distance_m: float) -> None:
        """Go to when the head of the race was there; or the rider followed, if chosen or in a time trial."""
        own = isinstance(self.subject, int) or self.recording.time_trial
        if self.recording.time_trial and not isinstance(self.subject, int):
            self.select(self.rider)
        self.seek(self.recording.passing_s(distance_m, self.rider if own else None))

    def settle(self) -> None:
        """Put the camera at once where it is heading."""
        self._go_to(self.time_s)
        self._regroup()
        self._aim(self.moment, math.inf)
        self.revision += 1

    def select(self, rider: int) -> None:
        """Follow a rider, and show his card."""
        self.selected = self.subject = rider
        self.follow_camera.recentre()

    def follow(self, group: Group) -> None:
        """Follow a group: the front or the favourites, whoever they come to be, or else its first rider."""
        self.selected, leads = None, rider_for("front", self.recording, self.moment) in group.riders
        self.subject = "favourites" if group.main else "front" if leads else int(group.riders[0])
        if self.recording.time_trial:
            self.select(int(group.riders[0]))
        self.follow_camera.recentre()

    def follow_ghost(self) -> None:
        """Follow the ghost, if there is one."""
        if self.ghost:
            self.selected, self.subject = None, "ghost"
            self.follow_camera.recentre()

    def toggle_odds(self) -> None:
        """Start or stop counting the odds."""
        if self.team_car is None:
            self.say("A saved race is a replay, and has no odds")
        elif self.odds:
            self.odds.close()
            self.odds = None
        else:
            self.odds = OddsWorker(self.team_car.seed)

    def leave_to_director(self) -> None:
        """Give the rate, the subject, the camera and the zoom back to the automatic camera."""
        self.rate = self.subject = self.angle = self.width_m = self.selected = None
        self.follow_camera.recentre()

    def change_rate(self, steps: int) -> None:
        """Go to the next faster of `RATES` if `steps` is positive, or else the next slower."""
        faster = [rate for rate in RATES if rate > self.pace]
        slower = [rate for rate in RATES if rate < self.pace]
        self.rate = min(faster, default=RATES[-1]) if steps > 0 else max(slower, default=RATES[0])

    def next_angle(self) -> None:
        """Cut to the next camera."""
        angles = [*Angle]
        now = angles.index(self.angle or self.follow_camera.angle)
        self.angle, self.width_m = angles[(now + 1) % len(angles)], None
        self.follow_camera.recentre()

    def look_around(self, by: complex, *, sliding: bool) -> None:
        """Take over the camera that is on air, and swing it round its subject or slide it over the land."""
        self.angle = self.follow_camera.angle
        (self.follow_camera.slide if sliding or self.angle is Angle.OVERHEAD else self.follow_camera.swing)(
            by
        )

    def zoom(self, factor: float) -> None:
        """Zoom in by a factor, or out by one below 1."""
        width_m = (self.width_m or self.follow_camera.width_m) / factor
        self.width_m = min(max(width_m, CLOSEST_M), self.follow_camera.whole_course_m)

    def toggle_whole_course(self) -> None:
        """Show the whole course, or come back from it."""
        whole_m = self.follow_camera.whole_course_m
        self.width_m = None if self.width_m == whole_m else whole_m
        self.follow_camera.recentre()

    def toggle_pause(self) -> None:
        """Pause, or go on."""
        self.paused = not self.paused
        self._regroup()

    def next_overlay(self) -> None:
        """Colour the riders in the next way of `OVERLAYS`."""
        names = [*OVERLAYS]
        self.overlay = names[(names.index(self.overlay) + 1) % len(names)]

    def pick_team(self, rider: int | None) -> None:
        """Get into the car of this rider's team, or out of the car."""
        self.team, self.dialog = None if rider is None else self.recording.riders[rider].team, None
        if rider is not None:
            self.select(rider)

    def toggle(self, dialog: str) -> None:
        """Open or close a dialog: "help", "search", "teams" or "result"."""
        self.dialog, self.typed, self.scroll = None if self.dialog == dialog else dialog, "", 0

    def say(self, notice: str) -> None:
        """Show a passing message."""
        self.notice.say(notice)
        self.revision += 1

    def order(self, task: str) -> None:
        """Give the featured rider one of the team car's calls."""
        rider = self.featured
        if self.team_car is None:
            self.say("A saved race is a replay, and takes no orders")
        elif rider is None:
            self.say("Click a rider first, or press T for the team car")
        elif refusal := refusal_of(self.recording, self.moment, rider, task):
            self.say(f"{self.recording.riders[rider].name} {refusal}")
        else:
            starter = self.recording.riders[rider]
            self.team_car.call(self.recording, self.time_s, starter.bib, task)
            self.select(rider)
            self.paused, self.rate = False, min(self.rate or 2.0, 5.0)
            self.say(f"{starter.team or 'Team'} car to {starter.name}: {CALLS[task].lower()}!")

    def _go_to(self, time_s: float) -> None:
        first_s, last_s = self.recording.time_s[[0, -1]].tolist()
        time_s = min(max(time_s, first_s), last_s, self.team_car.heard_s if self.team_car else math.inf)
        self.moment: Moment = self.recording.moment(time_s)
        shot_at = self.auto_camera.close_shot_at if self.stay_close else self.auto_camera.shot_at
        self.shot: Shot = self.replay if self.replaying and self.replay else shot_at(time_s)
        if abs(self.watched_s - self._grouped_s) > _REGROUP_S:
            self._regroup()
        due = time_s >= self.auto_camera.result_s
        if due != self._sheet_is_due and self.dialog == (None if due else "result"):
            self.toggle("result")
            self.revision += 1
        self._sheet_is_due = due

    def _sight(self, ghost: Ghost, time_s: float) -> Sighting:
        """In a time trial the ghost starts with the rider who is followed, and is timed against him."""
        recording = self.recording
        start_s = float(recording.start_s[self.rider])
        ridden_s = time_s - start_s
        before_m, here_m, after_m = np.interp(ridden_s + np.array([-2, 0, 2]), ghost.time_s, ghost.distance_m)
        passed_s = recording.passing_s(here_m, self.rider if recording.time_trial else None) - start_s
        gap_s = min(ridden_s, ghost.time_s[-1]) - passed_s
        return Sighting(ghost.name, here_m, (after_m - before_m) / 4, gap_s)

    def _regroup(self) -> None:
        self._grouped_s = self.watched_s
        vars(self).pop("groups", None)

    def _aim(self, before: Moment, elapsed_s: float) -> None:
        recording, moment = self.recording, self.moment
        subject = self.shot.subject if self.subject is None else self.subject
        shown = rider_for(self.shot.subject if subject == "ghost" else subject, recording, moment)
        self.rider: int = self.subject if isinstance(self.subject, int) else shown
        self.company: NDArray[np.intp] = members(recording, moment, self.rider)
        angle, own_m = self._angle_on_air(self.pace), self.width_m or self.shot.width_m
        alone = self.featured == self.rider or (own_m or math.inf) <= _CLOSE_UP_M
        framed = [self.rider] if alone else self.company
        head_m, spread_m = float(moment.distance_m[framed].max()), float(np.ptp(moment.distance_m[framed]))
        moved_m = float(
            (moment.distance_m - before.distance_m)[framed if angle.airborne else self.rider].mean()
        )
        left_m = float(moment.offset_m[self.rider])
        if subject == "ghost" and self.ghost:
            head_m, spread_m = self._sight(self.ghost, moment.time_s).distance_m, 0.0
            moved_m = head_m - self._sight(self.ghost, before.time_s).distance_m
            left_m = self.stage.line.gutter_m(head_m)
        if subject == "finish":
            head_m, spread_m, moved_m, left_m = recording.course.distance_m, 40.0, 0.0, 0.0
        width_m = RIDER_VIEW_M if alone else group_view_m(spread_m, recording.course.distance_m - head_m)
        if not self.paused and subject != "finish":
            width_m = max(width_m, fast_view_m(recording, moment, self.rider, self.pace))
        wanted_m = own_m or (width_m if angle.airborne else None)
        self.follow_camera.follow(Subject(head_m, spread_m, left_m, moved_m), angle, wanted_m, elapsed_s)

    def _angle_on_air(self, pace: float) -> Angle:
        hurried = pace > _ON_THE_GROUND_RATE and self.shot.subject != "finish"
        angle = self.angle or (Angle.HELICOPTER if hurried else self.shot.angle_at(self.time_s))
        zoomed_out = self.width_m is not None and (self.angle is None or self.width_m > _ON_THE_GROUND_M)
        return Angle.HELICOPTER if zoomed_out and not (self.angle and angle.airborne) else angle
