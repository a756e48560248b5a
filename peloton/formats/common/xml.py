"""The one reader of XML. It can name the line of a fault, and never expands or fetches an entity."""

import codecs
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache

import numpy as np
from lxml import etree

from peloton.base.arrays import Floats
from peloton.base.errors import InputError
from peloton.base.text import one_line
from peloton.formats.common.files import File, read_bytes
from peloton.formats.common.times import read_times

MAX_TAGS = 4_000_000  # bounds the memory of the tree; a day's ride with every sensor has 2 million
_DEEPEST = 50  # real files nest 10 deep
_CHUNK_BYTES = 1 << 20


def text_of(element: etree._Element, child: str) -> str:
    """The text of an element's child on one line; empty if there is no such child."""
    return one_line(element.findtext(child, ""))


@lru_cache(256)
def local_name(tag: str) -> str:
    """A tag in lower case and without its namespace, on which programs do not agree."""
    return tag.rpartition("}")[2].rpartition(":")[2].lower()


class Document:
    """A parsed file of one `kind`. With `salvage`, a file that breaks off gives what came before."""

    def __init__(self, path: File, kind: str, root_name: str, *, salvage: bool = False) -> None:
        content = read_bytes(path).removeprefix(codecs.BOM_UTF8)
        if content.count(b"<") > MAX_TAGS:
            raise InputError(f"{path}: has over {MAX_TAGS:,} XML tags; thin out its points")
        body = content.lstrip()  # some devices write spaces before the declaration
        self.path = path
        self.notes: list[str] = []
        self._lines_skipped = content.count(b"\n", 0, len(content) - len(body))
        self._unfinished: list[etree._Element] = []
        options = dict.fromkeys(("remove_blank_text", "remove_comments", "remove_pis"), True)
        options["resolve_entities"] = False
        try:
            self.root = _parse(body, options)
        except etree.XMLSyntaxError as error:
            cause = error.msg.split(", line")[0].strip()
            self._unfinished = _open_at_the_break(body, options) if salvage else []
            if not self._unfinished or len(self._unfinished) > _DEEPEST:
                message = f"is cut off or is not {kind} ({cause}); export or download it again"
                raise self.error(error.lineno, message) from error
            self.root = self._unfinished[0]
            line = error.lineno + self._lines_skipped
            self.notes.append(f"the file is cut off or damaged in line {line}; kept all before that")
        if local_name(self.root.tag) != root_name:
            tag = self.root.tag.rpartition("}")[2]
            raise InputError(f"{path}: is not {kind} but <{tag[:40]}>; export or download it as {kind}")
        if next(self.root.iter(etree.Entity), None) is not None:
            raise InputError(
                f"{path}: uses XML entities of its own, which {kind} has none of; write them out"
            )

    def whole(self, elements: Iterable[etree._Element]) -> list[etree._Element]:
        """Those of `elements` that the file does not break off in."""
        return [element for element in elements if element not in self._unfinished]

    def channels(self, points: list[etree._Element], names: Mapping[str, str]) -> dict[str, Floats]:
        """A column for each channel that `names` finds by tag, at any depth in the points. NaN is none."""
        found: dict[str, dict[int, etree._Element]] = defaultdict(dict)
        for row, point in enumerate(points):
            for element in point.iterdescendants():
                if (tag := local_name(element.tag)) in names:
                    found[names[tag]].setdefault(row, element[0] if len(element) else element)
        columns = {}
        for channel, by_row in found.items():
            columns[channel] = np.full(len(points), np.nan)
            columns[channel][list(by_row)] = self.column(list(by_row.values()), times=channel == "time_s")
        return columns

    def column(self, elements: list[etree._Element], *, times: bool = False) -> Floats:
        """The number, or the time, that each element holds."""
        texts = [(element.text or "").strip() for element in elements]
        if times:
            return read_times(texts, self.notes, lambda at, why: self.error(elements[at].sourceline, why))
        name = local_name(elements[0].tag) if elements else ""
        return self.numbers(elements, name, [text or "nan" for text in texts])

    def numbers(self, elements: list[etree._Element], name: str, texts: list[str]) -> Floats:
        """Parse a text for each element. The error for one that is no number names its line."""
        numbers: list[float] = []
        try:
            for text in texts:
                numbers.append(float(text.replace(",", ".")))
        except ValueError:
            message = f"{name} must be a number, not {text[:40]!r}; correct or remove the point"
            raise self.error(elements[len(numbers)].sourceline, message) from None
        return np.array(numbers)

    def error(self, line: int, message: str) -> InputError:
        """The exception for a fault at a line of the file."""
        return InputError(f"{self.path}, line {line + self._lines_skipped}: {message}")


def _parse(body: bytes, options: dict[str, bool]) -> etree._Element:
    """Strictly, except that apps may use a prefix which they never declare."""
    parser = etree.XMLParser(**options)
    try:
        return etree.fromstring(body, parser)
    except etree.XMLSyntaxError:
        if {fault.type_name for fault in parser.error_log} != {"NS_ERR_UNDEFINED_NAMESPACE"}:
            raise
    return etree.fromstring(body, etree.XMLParser(recover=True, **options))


def _open_at_the_break(body: bytes, options: dict[str, bool]) -> list[etree._Element]:
    """The elements that are not yet closed where the file stops making sense, from the root down."""
    parser = etree.XMLPullParser(("start", "end"), **options)
    unfinished: list[etree._Element] = []
    sound = True
    for start in range(0, len(body), _CHUNK_BYTES):
        try:
            parser.feed(body[start : start + _CHUNK_BYTES])
        except etree.XMLSyntaxError:
            sound = False
        for event, element in parser.read_events():
            if event == "start":
                unfinished.append(element)
            else:
                unfinished.pop()
        if not sound:
            break
    return unfinished
