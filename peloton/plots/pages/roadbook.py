"""The road book as one page to print, which needs no other file, no script and no network."""

from pathlib import Path

from peloton.plots.pages.render import write_page
from peloton.raceday.roadbook.book import RoadBook

_ARROWS = {
    "At the roundabout": "⟳",
    "Turn back": "↓",
    "sharp left": "↙",
    "sharp right": "↘",
    "Turn left": "←",
    "Turn right": "→",
    "left": "↖",
    "right": "↗",
}


def write_roadbook(path: Path, book: RoadBook) -> None:
    """Write a road book as an HTML page to print."""
    rows = book.on_the_clock(book.rows)
    posts = rows["marshals"] > 0
    rows = rows.assign(
        post=posts.cumsum().where(posts, 0),
        arrow=[_arrow(row.text) if row.kind == "turn" else "" for row in rows.itertuples()],
        enters=rows["town"].where(rows["town"] != rows["town"].mask(rows["town"] == "").ffill().shift(), ""),
        diverted=[
            any(one.start_m - 1 <= at_m <= one.end_m + 1 for one in book.course.diversions)
            for at_m in book.rows["distance_m"]
        ],
    )
    write_page(path, "roadbook.html", book=book, rows=rows, roads=book.on_the_clock(book.roads))


def _arrow(text: str) -> str:
    action = " ".join(text.split()[:3]).removesuffix(" onto").removesuffix(" to")
    return next((arrow for words, arrow in _ARROWS.items() if words in action), "↑")
