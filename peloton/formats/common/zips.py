"""The files in a user's zip, within stated limits."""

import io
import zipfile
from pathlib import Path

from peloton.base.errors import InputError
from peloton.formats.common.files import File, TooLargeError, read_bytes, reading

MAX_MEMBERS = 200_000  # Garmin's export of ten years has 50,000
MAX_INNER_BYTES = 1_000_000_000  # of a zip within a zip
BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # zipfile unpacks the others without bound
_MOST_GROWTH = 100  # XML packs about 25 to 1
_SMALL_BYTES = 50_000_000


def room_bytes(packed_bytes: int) -> int:
    """The most that a zip of this size may unpack to."""
    return _SMALL_BYTES + _MOST_GROWTH * packed_bytes


def files_in_zip(path: File) -> list[zipfile.Path]:
    """The files in the order in which they were packed, without those that a Mac adds."""
    on_disk = isinstance(path, Path) and path.suffix.lower() != ".gz"
    try:
        with reading(path):
            archive = zipfile.ZipFile(str(path) if on_disk else io.BytesIO(read_bytes(path, MAX_INNER_BYTES)))
    except (zipfile.BadZipFile, NotImplementedError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: is cut off or is not a zip; download it again") from error
    archive.filename = str(path)
    members = [member for member in archive.infolist() if not member.is_dir()]
    if len(members) > MAX_MEMBERS:
        raise TooLargeError(f"{path}: holds over {MAX_MEMBERS:,} files; unpack the part that is needed")
    packed_bytes = archive.start_dir  # members may overlap, so their own sizes cannot be added up
    if sum(member.file_size for member in members) > room_bytes(packed_bytes):
        raise too_swollen(path)
    if any(member.compress_type not in BOUNDED_METHODS for member in members):
        raise InputError(f"{path}: is packed by an unusual method; unpack it first")
    files = [zipfile.Path(archive, member.filename) for member in members]
    return [file for file in files if not file.name.startswith(".")]


def too_swollen(path: File) -> TooLargeError:
    """The exception for a zip that unpacks to more than `room_bytes` allows."""
    return TooLargeError(f"{path}: unpacks to over {_MOST_GROWTH} times its size, which no rides do")
