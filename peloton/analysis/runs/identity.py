"""What makes two sets of runs the same: the engine, the question that was asked, and the seed."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, fields, is_dataclass
from functools import cache, partial
from pathlib import Path
from types import CodeType, FunctionType, MethodType

import numpy as np

from peloton.base.errors import InputError
from peloton.base.kernel_cache import source_hash
from peloton.course.course import Course
from peloton.engine.params.catalogue import FITTED

_DIFFERENCES = {
    "engine": "another version of the engine",
    "question": "another scenario",
    "seed": "another --seed",
}
_DATA = (int, float, str, tuple, list, dict, set, frozenset, np.number, np.ndarray)
_DEEPEST = 12  # a scenario nests six deep; what a user's director holds may even be circular


@dataclass(frozen=True)
class Identity:
    """What a set of runs belongs to: digests of the engine and of the question, and the first seed."""

    engine: str
    question: str
    seed: int

    @classmethod
    def of(cls, question: object, seed: int) -> "Identity":
        """Identify a question, which may be any nest of scenarios, numbers, text and directors."""
        digest = hashlib.sha256()
        for part in _parts(question, 0):
            digest.update(part + b"\0")
        return cls(engine_version(), digest.hexdigest()[:24], int(seed))

    def document(self) -> dict[str, object]:
        """Give the identity as it is stored beside runs."""
        return asdict(self)

    def require_same(self, path: Path, theirs: Mapping[str, object]) -> None:
        """Refuse to add to runs that were saved with the document of another identity."""
        for key, value in self.document().items():
            if theirs.get(key) != value:
                raise InputError(
                    f"{path}: holds runs of {_DIFFERENCES[key]}; "
                    "name another file, or delete it to start afresh"
                )


@cache
def engine_version() -> str:
    """Give a digest of all the code that decides a run."""
    package = Path(__file__).parents[2]
    digests = (source_hash(package / folder) for folder in ("engine", "race", "analysis"))
    return hashlib.sha256("".join(digests).encode() + FITTED.read_bytes()).hexdigest()[:12]


def _parts(thing: object, depth: int) -> Iterator[bytes]:
    """Bytes that are the same for equal things, in any process."""
    if isinstance(thing, np.ndarray):
        yield thing.tobytes()
    elif depth < _DEEPEST and (contents := _contents(thing)) is not None:
        yield b"("
        for content in contents:
            yield from _parts(content, depth + 1)
        yield b")"
    else:
        yield repr(float(thing) if isinstance(thing, int | float | np.number) else thing).encode()


def _contents(thing: object) -> list[object] | None:
    match thing:
        case None | str() | int() | float():  # most things are, so they go first
            return None
        case Course():
            return [thing.grid, thing.climbs, thing.sprints, thing.feeds, thing.time_trial, thing.one_day]
        case tuple() | list():
            return list(thing)
        case set() | frozenset():
            return sorted(thing, key=repr)
        case Mapping():
            return [(key, thing[key]) for key in sorted(thing, key=str)]
        case FunctionType():
            return [
                thing.__code__,
                thing.__defaults__,
                thing.__kwdefaults__,
                [cell.cell_contents for cell in thing.__closure__ or ()],
                _globals_read(thing),
            ]
        case CodeType():
            return [thing.co_code, thing.co_names, thing.co_consts]
        case MethodType():
            return [thing.__func__, thing.__self__]
        case partial():
            return [thing.func, thing.args, thing.keywords]
        case type():
            return [
                member
                for name, member in vars(thing).items()
                if isinstance(member, FunctionType) or (isinstance(member, _DATA) and name[:2] != "__")
            ]
    if is_dataclass(thing):
        return [getattr(thing, one.name) for one in fields(thing) if one.name not in ("notes", "forecast")]
    return [type(thing), vars(thing)] if callable(thing) and hasattr(thing, "__dict__") else None


def _globals_read(function: FunctionType) -> dict[str, object]:
    """The settings and helpers that a director takes from its own script, however indirectly."""
    script, codes, found = function.__globals__, [function.__code__], dict[str, object]()
    for code in codes:  # which grows as helpers are found
        codes += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
        for name in (set(code.co_names) & script.keys()) - found.keys():
            value = script[name]
            if isinstance(value, FunctionType) and value.__globals__ is script:
                found[name] = (value.__code__, value.__defaults__)
                codes.append(value.__code__)
            elif isinstance(value, _DATA) or (is_dataclass(value) and not isinstance(value, type)):
                found[name] = value
    return found
