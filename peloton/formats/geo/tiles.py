"""The rasters that a name stands for: one file, or all in a folder or a zip, at any depth."""

import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from peloton.base.errors import InputError
from peloton.formats.common.files import extension, reading

MAX_TILES = 30_000  # SRTM covers the Earth with half as many
MAX_ZIP_DEPTH = 3
_DRIVERS = {".hgt": "SRTMHGT", ".tif": "GTiff", ".tiff": "GTiff"}


class Tile(NamedTuple):
    """One raster file of heights.

    `path` is for people, and leads through zips as through folders. `address` is for GDAL.
    """

    path: Path
    address: str

    @property
    def driver(self) -> str:
        """GDAL's name for the file's format."""
        return _DRIVERS.get(extension(self.path), "GTiff")


def tiles_in(path: Path) -> list[Tile]:
    """Find the raster files in a file, folder or zip, in the order of their names."""
    tiles: list[Tile] = []
    files = (file for file in path.rglob("*") if _is_wanted(file.relative_to(path)) and file.is_file())
    for file in sorted(files) if path.is_dir() else [path]:
        try:
            with reading(file), file.open("rb") as stream:
                for tile in _unpacked(Tile(file, str(file.absolute())), stream, depth=0):
                    if len(tiles) == MAX_TILES:
                        raise InputError(f"{path}: holds over {MAX_TILES:,} files; name the ones needed")
                    tiles.append(tile)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise InputError(f"{file}: is cut off, damaged or locked; download it again") from error
    if not (rasters := [tile for tile in tiles if extension(tile.path) != ".zip"]):
        raise InputError(f"{path}: holds no .tif or .hgt files")
    return rasters


def _is_wanted(name: Path) -> bool:
    """A Mac adds hidden files under the names of the real ones."""
    return extension(name) in (*_DRIVERS, ".zip") and not any(part.startswith(".") for part in name.parts)


def _unpacked(file: Tile, stream: IO[bytes], depth: int) -> Iterator[Tile]:
    """A file itself, and then all that is in it."""
    yield file._replace(address="/vsigzip/" * (file.path.suffix.lower() == ".gz") + file.address)
    if extension(file.path) != ".zip":
        return
    if depth == MAX_ZIP_DEPTH:
        raise InputError(f"{file.path}: lies within {MAX_ZIP_DEPTH} other zips; unpack them first")
    with zipfile.ZipFile(stream) as archive:
        for name in sorted(archive.namelist()):
            within = PurePosixPath(name.replace("\\", "/").lstrip("/"))
            if _is_wanted(Path(within)) and not name.endswith("/"):
                with archive.open(name) as member:
                    address = f"/vsizip/{{{file.address}}}/{within}"
                    yield from _unpacked(Tile(file.path / within, address), member, depth + 1)
