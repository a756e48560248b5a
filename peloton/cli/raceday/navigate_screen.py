"""The navigator in a terminal: a panel that keeps up with a receiver, or else a line for each event."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console, Group
from rich.live import Live
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from peloton.raceday.navigation.actions import Action
from peloton.raceday.navigation.navigator import Guidance
from peloton.raceday.navigation.wording import how_far, moment, race_clock, to_go, warning, whereabouts

Show = Callable[[Guidance, str], None]  # with the receiver's trouble, if any

_STYLES = {"turn": "bold", "brake": "red", "accelerate": "green", "wait": "bold magenta", "arrive": "bold"}
_ARROWS = dict(zip(range(-180, 181, 45), "↓↙←↖↑↗→↘↓", strict=True))
_CALL_M = {
    "turn": 150,
    "brake": 100,
    "accelerate": 15,
    "wait": 150,
    "arrive": 150,
}  # how near each is called out
_NEWS_S = 6.0  # how long a new route is news


@contextmanager
def terminal_screen(destination: str, *, live: bool, as_json: bool) -> Iterator[Show]:
    """Yield the function that shows guidance: in a panel, line by line, or not at all."""
    console = Console(stderr=as_json, markup=False, emoji=False, highlight=False)
    if live and console.is_terminal:
        with Live(console=console, auto_refresh=False) as panel:
            yield _Panel(panel, destination).show
    elif as_json and not live:
        yield lambda now, trouble: None
    else:
        yield _Transcript(destination, as_json).show


class _Panel:
    def __init__(self, live: Live, destination: str) -> None:
        self._live, self._title = live, Text(f"To {destination}", "bold")
        self._shown: tuple[Guidance, str] | None = None
        self._rerouted_s = -_NEWS_S

    def show(self, now: Guidance, trouble: str) -> None:
        if (now, trouble) == self._shown:
            return
        self._shown, self._rerouted_s = (now, trouble), now.time_s if now.rerouted else self._rerouted_s
        actions = Table.grid(padding=(0, 2))
        actions.add_column(justify="right", min_width=8)
        for action in now.actions:
            actions.add_row(how_far(action), _sign(action), action.text, style=_STYLES[action.kind])
        news = [warning(now, trouble), "new route" * (now.time_s < self._rerouted_s + _NEWS_S)]
        status = Text("; ".join(filter(None, news)), "bold yellow")
        body = Group(
            Text(to_go(now), "bold"),
            "; ".join(filter(None, [whereabouts(now), race_clock(now)])),
            status,
            actions,
        )
        self._live.update(Panel(body, title=self._title, subtitle="Ctrl-C stops", height=11), refresh=True)


def _sign(action: Action) -> str:
    return " " if action.turn_deg is None else _ARROWS[round(action.turn_deg)]


class _Transcript:
    """A turn or a wait is told when it is next and again when it is near; a change of speed, only then."""

    def __init__(self, destination: str, to_errors: bool) -> None:
        self._destination, self._file = destination, sys.stderr if to_errors else sys.stdout
        self._status: tuple[object, ...] = ()
        self._timed = False
        self._last: Guidance | None = None
        self._told: set[tuple[str, bool]] = set()

    def show(self, now: Guidance, trouble: str) -> None:
        lines, status = [], (now.state, trouble, now.arrived, now.remaining_m is None)
        if status != self._status:
            news = [warning(now, trouble) or now.state.value, to_go(now), race_clock(now) * (not self._timed)]
            self._timed = now.race_time_s is not None
            lines.append(f"Arrived at {self._destination}" if now.arrived else "; ".join(filter(None, news)))
        turn = next((action for action in now.actions if action.kind in ("turn", "arrive")), None)
        due = {
            (action.text, action.distance_m < _CALL_M[action.kind]): action
            for action in now.actions
            if action is turn or action.kind == "wait" or action.distance_m < _CALL_M[action.kind]
        }
        fresh = [action for key, action in due.items() if key not in self._told]
        if now.rerouted and now is not self._last:
            lines.append(f"new route; {to_go(now)}")
        lines += [f"{how_far(action):>8}  {action.text}" for action in fresh]
        self._status, self._told, self._last = status, set(due), now
        for line in lines:
            print(f"{moment(now):>7}  {line[0].upper()}{line[1:]}", file=self._file, flush=True)
