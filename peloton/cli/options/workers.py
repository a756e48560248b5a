"""What every command that races many times accepts, and how it shows its progress."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

if TYPE_CHECKING:
    from peloton.analysis.runs.runner import Workers

_PANEL = "Workers"
_INTERRUPTED = 130

Runs = Annotated[int, Option(metavar="N", help="How many races.")]


@dataclass(frozen=True)
class WorkerOptions:
    """The options that say who does the racing."""

    jobs: Annotated[
        int | None, Option(metavar="N", help="Threads; one for each core by default.", rich_help_panel=_PANEL)
    ] = None
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Race on this Dask cluster.", rich_help_panel=_PANEL)
    ] = None

    @contextmanager
    def working(self) -> Iterator["Workers"]:
        """Show progress on a terminal, and keep every run until the block ends: write files within it."""
        from rich import progress as bars
        from rich.console import Console

        from peloton.analysis.runs.runner import resumable

        columns = (bars.BarColumn(), bars.MofNCompleteColumn(), "races,", bars.TimeRemainingColumn(), "left")
        shown = bars.Progress(
            *columns,
            console=Console(stderr=True),
            transient=True,
            refresh_per_second=2,
            disable=not sys.stderr.isatty(),
        )
        task = shown.add_task("", total=None)

        def tell(done: int, total: int) -> None:
            if done > shown.tasks[0].completed + 1:  # runs of an earlier start say nothing of the time left
                shown.reset(task, completed=done)
            shown.update(task, completed=done, total=total)

        try:
            with redirect_stdout(sys.stderr), shown, resumable():  # a user's director may print
                yield {"jobs": self.jobs, "scheduler": self.scheduler, "progress": tell}
        except KeyboardInterrupt:
            done = int(shown.tasks[0].completed)
            print(
                f"peloton: stopped after {done} races; the same command goes on from there", file=sys.stderr
            )
            raise Exit(_INTERRUPTED) from None
