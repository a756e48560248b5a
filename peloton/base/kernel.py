"""The one decorator that compiles a function, and the cache of what it compiled."""

import hashlib
import inspect
import logging
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core import event
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parent.parent
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False, "forceinline": True}


@cache
def source_hash(folder: Path) -> str:
    """A digest of the kernels in `folder` and of all that they may call."""
    digest = hashlib.sha256()
    for path in (Path(__file__), *sorted((_PACKAGE / "physics").glob("*.py")), *sorted(folder.glob("*.py"))):
        digest.update(path.read_text(encoding="utf-8").encode())
    return digest.hexdigest()[:12]


def inner_kernel(function: Function) -> Function:
    """A kernel that only other kernels call. It compiles sooner, and from Python it runs as plain Python."""
    return cast(Function, register_jitable(**_OPTIONS)(function))


def kernel(function: Function) -> Function:
    """Compile on first use, without the GIL and without fastmath, so that results repeat to the bit.

    A kernel is inlined into other kernels. It cannot allocate: its buffers are the caller's, which spares
    all reference counting. It may call kernels of its own folder and of `physics`. numba does not notice
    when only a callee has changed, so the cache folder is named after all of those sources.
    """
    folder = Path(inspect.getfile(function)).parent
    others = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(Path(others or platformdirs.user_cache_path("peloton"), source_hash(folder)))
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, **_OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = others


class _Announcer(event.Listener):  # type: ignore[misc]
    def __init__(self, function: object, what: str) -> None:
        self.function, self.what = function, what

    def on_start(self, compiling: event.Event) -> None:
        if compiling.data["dispatcher"] is self.function:
            logging.getLogger("peloton").warning(
                "Compiling %s. This happens once, and takes about a minute.", self.what
            )

    def on_end(self, compiling: event.Event) -> None:
        """Nothing more needs saying."""


def announce_compilation(function: object, what: str) -> None:
    """Have a kernel that is slow to compile say so, on standard error, if it is not in the cache."""
    event.register("numba:compile", _Announcer(function, what))
