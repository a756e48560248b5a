"""Record arrays declared as classes, so that a kernel's use of their fields is type-checked."""

from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, Protocol, TypeVar, cast, get_type_hints, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

Float32 = Annotated[float, np.float32]
Row = TypeVar("Row", covariant=True)
Record = TypeVar("Record")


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
def _dtype(declaration: type) -> np.dtype[np.void]:
    kinds = {float: np.float64, Float32: np.float32, bool: np.bool_, np.uint64: np.uint64}
    hints = get_type_hints(declaration, include_extras=True)
    return np.dtype([(name, kinds.get(hint, np.int32)) for name, hint in hints.items()], align=True)


def table(declaration: type[Record], rows: int, columns: Mapping[str, ArrayLike] = {}) -> Table[Record]:
    """A table with the given columns. The others hold the class's default, or else zero."""
    array = np.zeros(rows, _dtype(cast(type, declaration)))
    defaults = {
        name: vars(declaration)[name] for name in array.dtype.names or () if name in vars(declaration)
    }
    for name, column in {**defaults, **columns}.items():
        array[name] = column
    return cast(Table[Record], array)


def record(declaration: type[Record], **values: ArrayLike) -> Record:
    """A single record, which kernels receive by reference."""
    return cast(Record, np.asarray(table(declaration, 1, values)).view(np.recarray)[0])
