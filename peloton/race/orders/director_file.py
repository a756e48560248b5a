"""Directors written in Python by users. They come only from a flag or a call, never from a scenario file."""

import os
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from types import CodeType
from typing import Any

from peloton.base.errors import InputError
from peloton.formats.common.files import read_text
from peloton.race.orders.order import Order

_USUAL_NAME = "director"
_MOST_BYTES = 1_000_000
_PACKAGE = str(Path(__file__).parents[2])


@dataclass(frozen=True)
class DirectorFile:
    """The text of a Python file, so that it can travel to a cluster, and the name of the director in it."""

    file_name: str
    source: str
    name: str

    @classmethod
    def read(cls, where: str) -> "DirectorFile":
        """Read a director from `FILE.py` or `FILE.py:NAME`, and check that it runs."""
        path, _, name = where.rpartition(":") if ".py:" in where.lower() else (where, "", _USUAL_NAME)
        file = cls(Path(path).name, read_text(Path(path), _MOST_BYTES), name)
        file.run()
        return file

    def run(self) -> Any:
        """Run the file anew, so that no race sees what another left in its globals."""
        names: dict[str, Any] = {"__name__": __name__}
        with blaming_director(self.file_name):
            exec(_compiled(self.source, self.file_name), names)
        if not callable(names.get(self.name)):
            raise InputError(
                f"{self.file_name}: has no function or class `{self.name}`; add `def {self.name}(race):`"
            )
        return names[self.name]


Decide = Callable[[Any], Order | Iterable[Order] | None]  # it is shown a `RaceView`
Director = Decide | type | DirectorFile | str | os.PathLike[str]


@lru_cache
def _compiled(source: str, file_name: str) -> CodeType:
    return compile(source, file_name, "exec")


@contextmanager
def blaming_director(who: str, when: str = "") -> Iterator[None]:
    """Turn whatever a user's code raises into a message with its file and line."""
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [frame for frame in frames if not frame.filename.startswith(_PACKAGE)]
        last = [frame for frame in theirs if frame.filename == theirs[0].filename][-1:]
        where = "".join(f" at {Path(frame.filename).name}, line {frame.lineno}" for frame in last)
        cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        raise InputError(f"{who} failed{where}{when}: {cause}") from error
