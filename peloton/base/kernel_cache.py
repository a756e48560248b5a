"""Compiled kernels on disk. What is damaged or cannot be written is compiled again, and stops nothing."""

import hashlib
import logging
import pickle
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core import caching
from numba.core.runtime import rtsys

_PACKAGE = Path(__file__).parent.parent
_CHECKSUM_BYTES = hashlib.sha256().digest_size


@cache
def source_hash(folder: Path) -> str:
    """A digest of the kernels in `folder` and its subfolders, and of all that they may call."""
    physics, own = (sorted(where.rglob("*.py")) for where in (_PACKAGE / "physics", folder))
    digest = hashlib.sha256()
    for path in (*sorted(_PACKAGE.glob("base/*kernel.py")), *physics, *own):
        digest.update(path.read_text(encoding="utf-8").encode())
    return digest.hexdigest()[:12]


def _family(source: Path) -> Path:
    """The folder of a kernel; but the subfolders of `engine`, or of a room's folder, belong to it."""
    if not source.is_relative_to(_PACKAGE):
        return source.parent
    parts = source.parent.relative_to(_PACKAGE).parts
    return _PACKAGE.joinpath(*parts[: 1 if parts[0] == "engine" else 2])


class _Locator(caching._CacheLocator):  # type: ignore[misc]
    """Names the folder after the sources, since numba does not notice when only a callee has changed."""

    def __init__(self, function: Any, source: str) -> None:
        self._py_file, self._line = source, function.__code__.co_firstlineno
        self._stamp = source_hash(_family(Path(source)))

    @classmethod
    def from_function(cls, function: Any, source: str) -> "_Locator":
        return cls(function, source)

    def get_cache_path(self) -> str:
        return str(_root() / self._stamp / self.get_suitable_cache_subpath(self._py_file))

    def get_source_stamp(self) -> str:
        return self._stamp

    def get_disambiguator(self) -> str:
        return str(self._line)


class _Results(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


class _CheckedFiles(caching.IndexDataCacheFile):  # type: ignore[misc]
    """Each file ends in a checksum, since damaged machine code would load and then crash the process."""

    def _dump(self, content: object) -> bytes:
        packed: bytes = super()._dump(content)
        return packed + hashlib.sha256(packed).digest()

    def _load_index(self) -> Any:
        stamp, index = self._load_data(self._index_name) or (None, {})
        return index if stamp == self._version else {}

    def _save_index(self, index: object) -> None:
        self._save_data(self._index_name, (self._version, index))

    def _load_data(self, name: str) -> Any:
        try:
            content = Path(self._data_path(name)).read_bytes()
            packed, checksum = content[:-_CHECKSUM_BYTES], content[-_CHECKSUM_BYTES:]
            return pickle.loads(packed) if hashlib.sha256(packed).digest() == checksum else None
        except (OSError, ImportError, AttributeError):  # the last two, if another numba wrote it
            return None


class KernelCache(caching.FunctionCache):  # type: ignore[misc]
    """Takes the place of numba's cache of one function."""

    _impl_class = _Results

    def __init__(self, function: Any) -> None:
        super().__init__(function)
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, source_stamp=None)

    def load_overload(self, signature: object, context: object) -> object:
        """numba would first load all that it needs to compile, scipy's algebra too, at 0.4 s a start."""
        rtsys.initialize(context)
        return self._load_overload(signature, context)

    def save_overload(self, signature: object, compiled: object) -> None:
        try:
            super().save_overload(signature, compiled)
        except OSError as error:
            _warn_once(
                f"Compiled code cannot be kept in {_root()} ({error.strerror}), so every start is slow."
            )


def _root() -> Path:
    return Path(numba.config.CACHE_DIR or platformdirs.user_cache_path("peloton"))


@cache
def _warn_once(message: str) -> None:
    logging.getLogger("peloton").warning(message)
