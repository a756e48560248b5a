"""What is being watched: the moment, the pace, the subject and the open panels. It needs no window."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from peloton.race.groups import Group, groups_at, members
from peloton.race.recording import Moment, Recording
from peloton.ride.ghost import Ghost
from peloton.viewer import theme
from peloton.viewer.bookmaker import Bookmaker
from peloton.viewer.cameraman import CLOSEST_M, Cameraman
from peloton.viewer.director import Director, Shot
from peloton.viewer.graphics.drawing import Box
from peloton.viewer.overlays import OVERLAYS
from peloton.viewer.scene.stage import Stage
from peloton.viewer.team_car import CALLS, TeamCar

RATES = (1, 2, 5, 10, 30, 60, 120, 300, 600)
FRAME = Box(0, 0, 1280, 720)  # the least room, in points, that the panels are laid out in

_RIDER_VIEW_M, _GROUP_VIEW_M = 40.0, (30.0, 52.0)
_CROSSING_S = 1.4  # the view widens with the rate, so that the land takes this long to cross it
_NOTICE_S, _REGROUP_S = 4.0, 0.2


class Broadcast:
    """`rate`, `subject` and `width_m` are the viewer's own choices; None leaves each to the director.

    With `dwell` he stays close to the front. A saved race has no `team_car`.
    `revision` counts changes that the panels should show at once.
    """

    def __init__(
        self, recording: Recording, team_car: TeamCar | None = None, ghost: Ghost | None = None
    ) -> None:
        self.ghost = ghost
        self.bookmaker: Bookmaker | None = None
        self.recording, self.team_car, self.director = recording, team_car, Director(recording)
        self.stage = Stage(recording.course)
        self.cameraman = Cameraman(self.stage.line, FRAME)
        self.kits = theme.kits(recording.riders)
        self.paused, self.dwell, self.overlay = False, False, "teams"
        self.rate: float | None = None
        self.subject: int | str | None = None
        self.width_m: float | None = None
        self.selected: int | None = None
        self.team: str | None = None
        self.dialog: str | None = None
        self.typed, self.scroll, self.notice, self.revision = "", 0, "", 0
        self.watched_s = self._grouped_s = self._notice_s = 0.0
        self._sheet_is_due = False
        self.seek(0.0)

    @property
    def time_s(self) -> float:
        return self.moment.time_s

    @property
    def pace(self) -> float:
        """Seconds of race for each second of watching, when not paused."""
        return 1.0 if self.awaiting_order else self.rate or self.shot.rate

    @property
    def awaiting_order(self) -> bool:
        return self.team_car is not None and self.team_car.heard_s < math.inf

    @property
    def featured(self) -> int | None:
        """The rider whose figures are shown."""
        if (
            self.selected is None
            and self.subject is None
            and self.shot.alone
            and self.moment.on_road[self.rider]
        ):
            return self.rider
        return self.selected

    @property
    def weather(self) -> dict[str, float]:
        """Where the camera is."""
        return self.recording.weather_at(self.cameraman.along_m)

    @property
    def wind_mps(self) -> complex:
        """As a direction on the ground."""
        weather = self.weather
        return complex(weather["wind_east_mps"], -weather["wind_north_mps"])

    @cached_property
    def groups(self) -> list[Group]:
        """As they were a blink ago at most."""
        return groups_at(self.recording, self.moment)

    @property
    def group(self) -> Group | None:
        """The one that the camera is with."""
        if self.subject == "ghost":
            return None
        return next((group for group in self.groups if self.rider in group.riders), None)

    @property
    def decided_s(self) -> float:
        return self.director.shots[-1].start_s

    def ghost_m(self, ago_s: float = 0.0) -> float:
        """How far the ghost has come. In a time trial it starts with the rider who is followed."""
        assert self.ghost
        ridden_s = self.time_s - ago_s - self.recording.start_s[self.rider]
        return float(np.interp(ridden_s, self.ghost.time_s, self.ghost.distance_m))

    @property
    def ghost_mps(self) -> float:
        return (self.ghost_m(-2) - self.ghost_m(2)) / 4

    @property
    def ghost_gap_s(self) -> float:
        """Behind the head of the race, or the rider followed in a time trial; negative when ahead."""
        assert self.ghost
        recording, own = self.recording, self.rider if self.recording.time_trial else None
        passed_s = recording.passing_s(self.ghost_m(), own) - recording.start_s[self.rider]
        return float(min(self.time_s - recording.start_s[self.rider], self.ghost.time_s[-1]) - passed_s)

    def play(self, elapsed_s: float) -> None:
        """Let so much of the viewer's own time pass."""
        if self.team_car and (recording := self.team_car.news()):
            self.recording, self.director = recording, Director(recording)
            self.revision += 1
        self._notice_s -= elapsed_s
        if self.notice and self._notice_s <= 0:
            self.say("")
        before = self.moment
        self.watched_s += 0.0 if self.paused else elapsed_s
        self._go_to(self.time_s + (0.0 if self.paused else self.pace * elapsed_s))
        self._aim(before, elapsed_s)
        if self.bookmaker and self.team_car and self.time_s < self.decided_s:
            self.bookmaker.follow(self.team_car.scenario, self.time_s, self.decided_s - self.time_s)

    def seek(self, time_s: float) -> None:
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
        self.selected = self.subject = rider
        self.cameraman.recentre()

    def follow(self, group: Group) -> None:
        """Stay with the front or the favourites, whoever they come to be; or else with its first rider."""
        self.selected, leads = None, self._rider_for("front") in group.riders
        self.subject = "favourites" if group.main else "front" if leads else int(group.riders[0])
        if self.recording.time_trial:
            self.select(int(group.riders[0]))
        self.cameraman.recentre()

    def follow_ghost(self) -> None:
        if self.ghost:
            self.selected, self.subject = None, "ghost"
            self.cameraman.recentre()

    def toggle_odds(self) -> None:
        if self.team_car is None:
            self.say("A saved race is a replay, and has no odds")
        elif self.bookmaker:
            self.bookmaker.close()
            self.bookmaker = None
        else:
            self.bookmaker = Bookmaker(self.team_car.seed)

    def leave_to_director(self) -> None:
        self.rate = self.subject = self.width_m = self.selected = None
        self.cameraman.recentre()

    def change_rate(self, steps: int) -> None:
        faster = [rate for rate in RATES if rate > self.pace]
        slower = [rate for rate in RATES if rate < self.pace]
        self.rate = min(faster, default=RATES[-1]) if steps > 0 else max(slower, default=RATES[0])

    def zoom(self, factor: float) -> None:
        width_m = (self.width_m or self.cameraman.width_m) / factor
        self.width_m = min(max(width_m, CLOSEST_M), self.cameraman.whole_course_m)

    def toggle_whole_course(self) -> None:
        whole_m = self.cameraman.whole_course_m
        self.width_m = None if self.width_m == whole_m else whole_m
        self.cameraman.recentre()

    def toggle_pause(self) -> None:
        self.paused = not self.paused
        self._regroup()

    def next_overlay(self) -> None:
        names = [*OVERLAYS]
        self.overlay = names[(names.index(self.overlay) + 1) % len(names)]

    def pick_team(self, rider: int | None) -> None:
        """Get into the car of this rider's team, or out of the car."""
        self.team, self.dialog = None if rider is None else self.recording.riders[rider].team, None
        if rider is not None:
            self.select(rider)

    def toggle(self, dialog: str) -> None:
        self.dialog, self.typed, self.scroll = None if self.dialog == dialog else dialog, "", 0

    def say(self, notice: str) -> None:
        self.notice, self._notice_s = notice, _NOTICE_S
        self.revision += 1

    def order(self, task: str) -> None:
        """Give the featured rider one of the team car's calls."""
        rider = self.featured
        if self.team_car is None:
            self.say("A saved race is a replay, and takes no orders")
        elif rider is None:
            self.say("Click a rider first, or press T for the team car")
        elif objection := self._objection(rider, task):
            self.say(f"{self.recording.riders[rider].name} {objection}")
        else:
            starter = self.recording.riders[rider]
            self.team_car.call(self.recording, self.time_s, starter.bib, task)
            self.select(rider)
            self.paused, self.rate = False, min(self.rate or 2.0, 5.0)
            self.say(f"{starter.team or 'Team'} car to {starter.name}: {CALLS[task].lower()}!")

    def _objection(self, rider: int, task: str) -> str | None:
        riders, distance_m = self.recording.riders, self.moment.distance_m
        if not self.moment.on_road[rider] or self.time_s >= self.recording.finish_s[rider]:
            return "is not in the race"
        if self.recording.time_trial:
            return "rides alone against the clock"
        if task != "go_back":
            return None
        leaders = [at for at, one in enumerate(riders) if one.leader and one.team == riders[rider].team]
        if riders[rider].leader:
            return "is the leader of his team"
        if not any(self.moment.on_road[at] and distance_m[at] < distance_m[rider] - 25 for at in leaders):
            return "has no leader behind him"
        return None

    def _go_to(self, time_s: float) -> None:
        first_s, last_s = self.recording.time_s[[0, -1]].tolist()
        time_s = min(max(time_s, first_s), last_s, self.team_car.heard_s if self.team_car else math.inf)
        self.moment: Moment = self.recording.moment(time_s)
        self.shot: Shot = (self.director.dwelling if self.dwell else self.director.shot_at)(time_s)
        if abs(self.watched_s - self._grouped_s) > _REGROUP_S:
            self._regroup()
        due = time_s >= self.director.result_s
        if due != self._sheet_is_due and self.dialog == (None if due else "result"):
            self.toggle("result")
            self.revision += 1
        self._sheet_is_due = due

    def _regroup(self) -> None:
        self._grouped_s = self.watched_s
        vars(self).pop("groups", None)

    def _aim(self, before: Moment, elapsed_s: float) -> None:
        subject = self.shot.subject if self.subject is None else self.subject
        self.rider: int = self._rider_for(self.shot.subject if subject == "ghost" else subject)
        self.company: NDArray[np.intp] = members(self.recording, self.moment, self.rider)
        alone = self.featured == self.rider
        distance_m = self.moment.distance_m[[self.rider] if alone else self.company]
        length_m, width_m = float(np.ptp(distance_m)), self.cameraman.width_m
        close_m = _RIDER_VIEW_M if alone else float(np.clip(1.2 * length_m + 16, *_GROUP_VIEW_M))
        survey_m = (
            0.0 if self.paused or subject == "finish" else _CROSSING_S * (self.pace - 2) * self._usual_mps()
        )
        wanted_width_m = min(self.width_m or max(close_m, survey_m), self.cameraman.whole_course_m)
        if elapsed_s == math.inf:
            width_m = wanted_width_m
        wanted_m = distance_m.max() - 0.8 - min(length_m / 2, 0.33 * width_m)
        moved_m = float(
            (self.moment.distance_m - before.distance_m)[[self.rider] if alone else self.company].mean()
        )
        if subject == "ghost":
            wanted_m, moved_m = self.ghost_m(), self.ghost_m() - self.ghost_m(self.time_s - before.time_s)
        if subject == "finish":
            wanted_m, moved_m, wanted_width_m = (
                self.recording.course.distance_m,
                0.0,
                self.width_m or _GROUP_VIEW_M[1],
            )
        self.cameraman.follow(wanted_m, moved_m, wanted_width_m, elapsed_s)

    def _usual_mps(self) -> float:
        """The subject's speed over a few minutes, so that the zoom does not pump."""
        step = self.moment.frame
        speeds_mps = self.recording.values("speed_mps", slice(max(step - 120, 0), step + 120), self.rider)
        return max(float(speeds_mps.mean()), 6.0)

    def _rider_for(self, subject: int | str) -> int:
        """The director does not wait by a rider who has yet to start."""
        moment, recording = self.moment, self.recording
        if isinstance(subject, int) and (moment.on_road[subject] or self.subject is not None):
            return subject
        racing = moment.on_road & (moment.distance_m < recording.course.distance_m + 15)
        if subject == "favourites" and (racing & recording.contenders).any():
            group = recording.channels["group"][moment.frame]
            racing &= group == np.bincount(group[racing & recording.contenders]).argmax()
        return int(np.where(racing, moment.distance_m, -np.inf).argmax())
