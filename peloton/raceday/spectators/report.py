"""What became of everyone, added up by viewing point, by line and by stop."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from peloton.base.arrays import Floats, Ints
from peloton.raceday.spectators.boarding import Outcome
from peloton.raceday.spectators.transit import Transit

FATES = ("in_time", "late", "left_behind", "no_route")


@dataclass(frozen=True, eq=False)
class Report:
    """What became of the people, the mail or the goods. Times are in seconds from the start.

    Each traveller has one fate: `in_time`, `late`, `left_behind` by full vehicles, or `no_route`. A refusal
    is one traveller whom one full vehicle leaves standing.

    Attributes:
        travellers: A row for each: `cargo`, `from_stop`, `from_lat`, `from_lon`, the viewing point
            (`to_distance_m`), `depart_s`, `arrive_s`, `fate`, the vehicles ridden (`legs`), `wait_s` and
            `refusals`.
        points: A row for each viewing point: `distance_m`, `lat`, `lon`, `first_rider_s`, the `stops` within
            a walk, the count of each fate, and `mean_wait_s`.
        lines: A row for each that carries the cargo: `line`, `mode`, `trips`, `capacity`, `boarded`,
            `max_load`, `full_trips`, `refusals`, and the `delayed_trips` and `max_delay_s` that the closure
            causes.
        stops: A row for each at which anything happened: `id`, `name`, `lat`, `lon`, `hub`, `set_off`,
            `no_route`, `boarded`, `refusals`, `left_behind` and `mean_wait_s`.
        hops: A row for each ride from one stop to the next: `carried`, `from_lat`, `from_lon`, `to_lat` and
            `to_lon`.
    """

    travellers: pd.DataFrame = field(repr=False)
    points: pd.DataFrame = field(repr=False)
    lines: pd.DataFrame = field(repr=False)
    stops: pd.DataFrame = field(repr=False)
    hops: pd.DataFrame = field(repr=False)

    @property
    def fates(self) -> dict[str, int]:
        """How many travellers met each fate."""
        return {fate: int(self.points[fate].sum()) for fate in FATES}


def make_report(
    transit: Transit, hub: Ints, cargo: str, points: pd.DataFrame, travellers: pd.DataFrame, outcome: Outcome
) -> Report:
    """Add up what happened.

    `travellers` has `stop`, `point`, `depart_s` and `arrive_s`, which is NaN for one who never arrives.
    """
    who, count = outcome.rides[:, 0], len(travellers)
    due_s, arrive_s = points["first_rider_s"].to_numpy()[travellers["point"]], travellers["arrive_s"]
    fate = np.select([arrive_s <= due_s, arrive_s > due_s, outcome.stranded >= 0], FATES[:3], FATES[3])
    legs = np.bincount(who, minlength=count)
    rows = travellers.assign(
        fate=pd.Categorical(fate, FATES),
        legs=legs,
        wait_s=np.where(legs > 0, np.bincount(who, outcome.waits_s, count), np.nan),
        refusals=outcome.refusals,
    )
    told = rows.drop(columns=["stop", "point"])
    told.insert(0, "cargo", cargo)
    told.insert(1, "from_stop", transit.stops["name"].to_numpy()[rows["stop"]])
    told.insert(2, "from_lat", transit.stops["lat"].to_numpy()[rows["stop"]])
    told.insert(3, "from_lon", transit.stops["lon"].to_numpy()[rows["stop"]])
    told.insert(4, "to_distance_m", points["distance_m"].to_numpy()[rows["point"]])
    by_point = {fate: _count(rows["point"][rows["fate"] == fate], len(points)) for fate in FATES}
    return Report(
        told,
        points.assign(**by_point, mean_wait_s=rows.groupby("point")["wait_s"].mean()),
        _lines(transit, cargo, outcome),
        _stops(transit, hub, rows, outcome),
        _hops(transit, cargo, outcome),
    )


def _count(numbers: Ints, size: int, weights: Floats | Ints | None = None) -> Ints:
    return np.bincount(numbers, weights, size).astype(int)


def _lines(transit: Transit, cargo: str, outcome: Outcome) -> pd.DataFrame:
    trip, size = transit.calls["trip"].to_numpy(np.intp), len(transit.trips)
    trips = transit.trips.assign(
        boarded=_count(trip[outcome.rides[:, 1]], size),
        load=pd.Series(outcome.load).groupby(trip).max(),
        refusals=_count(trip, size, outcome.refused),
        delayed=transit.trips["delay_s"] > 0,
    )
    trips = trips[trips[cargo] > 0].assign(full=lambda trips: trips["load"] >= trips[cargo])
    lines = trips.groupby(["line", "mode"], as_index=False).agg(
        trips=("load", "size"),
        capacity=(cargo, "max"),
        boarded=("boarded", "sum"),
        max_load=("load", "max"),
        full_trips=("full", "sum"),
        refusals=("refusals", "sum"),
        delayed_trips=("delayed", "sum"),
        max_delay_s=("delay_s", "max"),
    )
    return lines.sort_values("boarded", ascending=False, kind="stable", ignore_index=True)


def _stops(transit: Transit, hub: Ints, rows: pd.DataFrame, outcome: Outcome) -> pd.DataFrame:
    stop, size = transit.calls["stop"].to_numpy(np.intp), len(transit.stops)
    boarded_at = stop[outcome.rides[:, 1]]
    counts = {
        "set_off": _count(rows["stop"], size),
        "no_route": _count(rows["stop"][rows["fate"] == "no_route"], size),
        "boarded": _count(boarded_at, size),
        "refusals": _count(stop, size, outcome.refused),
        "left_behind": _count(outcome.stranded[outcome.stranded >= 0], size),
    }
    stops = transit.stops.assign(
        hub=transit.stops["name"].to_numpy()[hub],
        **counts,
        mean_wait_s=pd.Series(outcome.waits_s).groupby(boarded_at).mean(),
    )
    return stops[np.any(list(counts.values()), axis=0)].reset_index(drop=True)


def _hops(transit: Transit, cargo: str, outcome: Outcome) -> pd.DataFrame:
    trip, stop = (transit.calls[column].to_numpy(np.intp) for column in ("trip", "stop"))
    call = np.flatnonzero((np.diff(trip, append=-1) == 0) & (transit.trips[cargo].to_numpy()[trip] > 0))
    rode = pd.DataFrame({"from": stop[call], "to": stop[call + 1], "carried": outcome.load[call]})
    hops = rode.groupby(["from", "to"], as_index=False).sum()
    for end in ("from", "to"):
        hops[[f"{end}_lat", f"{end}_lon"]] = transit.stops[["lat", "lon"]].to_numpy()[hops.pop(end)]
    return hops
