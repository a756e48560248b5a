"""Record arrays declared as classes, so that a kernel's use of their fields is type-checked.

A record is read and written in the same way by compiled code and by plain Python: `rider.speed_mps`.
"""

from collections.abc import Mapping
from enum import IntEnum
from functools import cache
from typing import Annotated, Any, Protocol, TypeVar, cast, get_args, get_origin, get_type_hints, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

Float32 = Annotated[float, np.float32]
Row = TypeVar("Row", covariant=True)
Record = TypeVar("Record")

_SCALARS = {float: np.float64, int: np.int32, bool: np.bool_, np.uint64: np.uint64}


class Table(Protocol[Row]):
    """A numpy record array. Kernels take rows from it, and Python takes columns."""

    @overload
    def __getitem__(self, key: int, /) -> Row: ...
    @overload
    def __getitem__(self, key: str, /) -> NDArray[Any]: ...
    @overload
    def __getitem__(self, key: slice, /) -> NDArray[np.void]: ...
    def __setitem__(self, key: str, value: ArrayLike, /) -> None: ...
    def __len__(self) -> int: ...


@cache
def _dtype(hint: Any) -> np.dtype[Any]:
    if get_origin(hint) is Annotated:
        return cast(np.dtype[Any], np.dtype(get_args(hint)[1]))
    if hint in _SCALARS or issubclass(hint, IntEnum):
        return np.dtype(_SCALARS.get(hint, np.int32))
    hints = get_type_hints(hint, include_extras=True)
    if hidden := hints.keys() & dir(np.record):
        raise TypeError(f"{hint.__name__}.{hidden.pop()} would be hidden by numpy's attribute of that name")
    return np.dtype([(name, _dtype(kind)) for name, kind in hints.items()], align=True)


@cache
def _readable(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """The same, with fields as attributes. numba knows a dtype by its address, so it is made only once."""
    return np.dtype((np.record, dtype))


def table(declaration: type[Record], rows: int, columns: Mapping[str, ArrayLike] = {}) -> Table[Record]:
    """Make a table with the given columns. The others hold the class's default, or else zero."""
    array = np.zeros(rows, _dtype(cast(type, declaration)))
    for name in array.dtype.names or ():
        if name not in columns and isinstance(default := getattr(declaration, name, None), int | float):
            array[name] = default
    for name, column in columns.items():
        array[name] = column
    return cast(Table[Record], array.view(_readable(array.dtype)))


def record(declaration: type[Record], **values: ArrayLike) -> Record:
    """Make a single record, which kernels receive by reference."""
    return table(declaration, 1, values)[0]
