"""A batch as one page that needs no other file, no script and no network."""

import base64
import io
import warnings
from collections.abc import Iterator
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from peloton.analysis.odds import ENDINGS, PLACINGS, Odds, timetable_lines
from peloton.base.wording import KMH_PER_MPS, clock, listed, percent
from peloton.plots.odds import moves_figure, winning_times_figure
from peloton.plots.pages import write_page
from peloton.race.scenario import Scenario


def write_report(path: Path, odds: Odds, watch_command: str) -> None:
    write_page(
        path,
        "report.html",
        odds=odds,
        course=odds.scenario.course,
        facts=list(_facts(odds.scenario)),
        endings=ENDINGS,
        placings=PLACINGS,
        speed_kmh=odds.scenario.course.distance_m / odds.winner_time_s["median"] * KMH_PER_MPS,
        timetable=timetable_lines(odds),
        moves_picture=_embedded(moves_figure(odds)) if len(odds.decisive_moves) else None,
        times_picture=_embedded(winning_times_figure(odds)) if len(odds.winning_times) else None,
        watch_command=watch_command,
    )


def _facts(scenario: Scenario) -> Iterator[str]:
    """What the odds take as given."""
    weather = scenario.weather
    yield f"{len(scenario.field.riders)} riders"
    if scenario.time_trial:
        yield "a team time trial" if scenario.team_trial else "a time trial"
    if scenario.start_time:
        yield f"start at {scenario.start_time:%H:%M}"
    if scenario.situation:
        yield f"joined with {scenario.situation.to_go_m / 1000:g} km to go"
        for group in scenario.situation.groups:
            side = "ahead of" if group.lead_s > 0 else "behind"
            yield f"{len(group.bibs)} at {clock(abs(group.lead_s))} {side} the bunch"
    spans = {
        "wind {} m/s": weather.wind_mps,
        "wind from {}°": weather.wind_from_deg,
        "{} °C": weather.temperature_c,
    }
    given = [
        words.format(" to ".join(f"{end:.3g}" for end in (span if isinstance(span, tuple) else (span,))))
        for words, span in spans.items()
        if span is not None
    ]
    if weather.rain is not None:
        given.append({0.0: "dry", 1.0: "rain"}.get(weather.rain, f"a {percent(weather.rain)} chance of rain"))
    yield from given
    if len(given) <= len(spans):
        yield f"{'other ' * bool(given)}weather {'as forecast' if weather.hourly else 'drawn for each race'}"
    if scenario.standings:
        yield "with the overall standings"
    ordered = {order.bib for order in scenario.orders}
    if teams := sorted(
        {*(r.team or r.name for r in scenario.field.riders if r.bib in ordered), *scenario.directors}
    ):
        yield f"orders for {listed(teams)}"


def _embedded(figure: Figure) -> str:
    drawing = io.BytesIO()
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": ""}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")  # the browser draws the letters
        figure.savefig(drawing, format="svg", metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(drawing.getvalue()).decode()
