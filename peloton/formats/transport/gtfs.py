"""What a GTFS feed runs in some hours of one day. The format: gtfs.org/documentation/schedule/reference."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from pathlib import Path

import numpy as np
import pandas as pd

from peloton.base.arrays import Floats, Ints, spread
from peloton.base.errors import InputError
from peloton.base.geometry import along_m
from peloton.base.text import listed, one_line
from peloton.formats.common.times import DAY_S
from peloton.formats.tracks.track import position_fault
from peloton.formats.transport.gtfs_tables import WEEKDAYS, FeedTable, read_feed_tables, read_shapes_table

MAX_CALLS = 5_000_000  # of vehicles at stops, in the hours asked for

_MODES = {  # by route_type, and then by the hundreds of its extended values
    "tram": (0, 5, 900),
    "metro": (1, 12, 400, 500, 600),
    "rail": (2, 100, 300),
    "bus": (3, 11, 200, 700, 800, 1500),
    "ferry": (4, 1000, 1200),
    "lift": (6, 7, 1300, 1400),
}
_MODE_OF = {number: mode for mode, numbers in _MODES.items() for number in numbers}


@dataclass(frozen=True, eq=False)
class Service:
    """Vehicles and where they call. Each frame is numbered from 0.

    `stops` has `id`, `name`, `lat` and `lon`; `trips` has `line`, `mode` and `shape`, which may name rows of
    latitude and longitude in `shapes`. `calls` runs trip by trip, in order, with `trip`, `stop`, `arrive_s`,
    `depart_s`, and whether anyone `boards` and `alights` there.
    """

    stops: pd.DataFrame
    trips: pd.DataFrame
    calls: pd.DataFrame
    shapes: Mapping[str, Floats] = field(default_factory=dict)
    zone: str = ""
    notes: tuple[str, ...] = ()


def read_gtfs(path: Path, start: datetime, from_s: float, until_s: float) -> Service:
    """The trips that are under way between two times. All times count from `start`, in the feed's zone."""
    tables, notes = read_feed_tables(path), list[str]()
    stops, trips = _stops(tables["stops.txt"]), tables["trips.txt"]
    calls = _timed(_calls(tables["stop_times.txt"], trips, stops), trips, path, notes)
    notes += _loose_ends(tables)
    runs = _runs(calls, trips, tables["frequencies.txt"])
    since_midnight_s = (start - start.replace(hour=0, minute=0, second=0)).total_seconds()
    earliest_day = math.floor((since_midnight_s + from_s - runs["ends_s"].max()) / DAY_S)
    services, days = trips.texts("service_id").to_numpy()[runs["trip"]], []
    for day in range(earliest_day, math.floor((since_midnight_s + until_s) / DAY_S) + 1):
        moved = runs[pd.Index(services).isin(_services_on(start.date() + timedelta(day), tables))].copy()
        moved[["shift_s", "starts_s", "ends_s"]] += day * DAY_S - since_midnight_s
        days.append(moved[(moved["ends_s"] >= from_s) & (moved["starts_s"] <= until_s)])
    runs = pd.concat([runs[:0], *days])
    if runs["count"].sum() > MAX_CALLS:
        raise InputError(f"{path}: has over {MAX_CALLS:,} stop times in the hours of the race; cut it down")
    if runs.empty:
        notes.append(f"{path}: nothing runs in the hours round {start:%Y-%m-%d %H:%M}{_validity(tables)}")
    run, call = spread(runs["first"].to_numpy(), runs["count"].to_numpy())
    calls = calls.iloc[call].reset_index(drop=True).assign(trip=run)
    for column in ("arrive_s", "depart_s"):
        calls[column] = (calls[column] + runs["shift_s"].to_numpy()[run]).round()
    lines = _lines(tables["routes.txt"], trips).iloc[runs["trip"]].reset_index(drop=True)
    shape_ids = trips.texts("shape_id").to_numpy()[runs["trip"]]
    lines["shape"] = [f"{path}, {shape_id}" for shape_id in shape_ids]
    try:
        shapes = _shapes(path, set(shape_ids) - {""})
    except InputError as error:
        shapes, notes = {}, [*notes, f"{error}; so vehicles are taken to go straight from stop to stop"]
    zone = one_line(next(iter(tables["agency.txt"].texts("agency_timezone")), ""))
    return Service(stops, lines, calls, shapes, zone, tuple(notes))


def _loose_ends(tables: dict[str, FeedTable]) -> Iterator[str]:
    """Notes on the rows that are left out because they name what no other table has."""
    for name, column, targets in (
        ("trips.txt", "service_id", ("calendar.txt", "calendar_dates.txt")),
        ("stop_times.txt", "trip_id", ("trips.txt",)),
        ("frequencies.txt", "trip_id", ("trips.txt",)),
    ):
        known = {text for target in targets for text in tables[target].texts(column)}
        if unknown := [repr(text[:40]) for text in tables[name].texts(column).unique() if text not in known]:
            yield (
                f"{tables[name].where}: left out the rows whose {column} is not in "
                f"{' or '.join(targets)}: {listed(unknown, 3)}"
            )


def _stops(table: FeedTable) -> pd.DataFrame:
    """Where vehicles call: not the stations round them, nor their entrances."""
    table = table.only(table.texts("location_type").isin(["", "0"]))
    ids, lat_deg, lon_deg = table.ids("stop_id"), table.numbers("stop_lat"), table.numbers("stop_lon")
    if fault := position_fault(lat_deg, lon_deg):
        raise table.error(*fault)
    names = [one_line(name or id_) for name, id_ in zip(table.texts("stop_name"), ids, strict=True)]
    return pd.DataFrame({"id": ids, "name": names, "lat": lat_deg, "lon": lon_deg})


def _lines(routes: FeedTable, trips: FeedTable) -> pd.DataFrame:
    """The line and mode of each trip."""
    route = routes.ids("route_id").get_indexer(trips.texts("route_id"))
    if (route < 0).any():
        raise trips.error(int(route.argmin()), "its route_id is not in routes.txt")
    names = (routes.texts(column) for column in ("route_short_name", "route_long_name", "route_id"))
    lines = [one_line(short or long or id_) for short, long, id_ in zip(*names, strict=True)]
    kinds = [int(kind if kind < 100 else kind // 100 * 100) for kind in routes.numbers("route_type")]
    return pd.DataFrame({"line": lines, "mode": [_MODE_OF.get(kind, "other") for kind in kinds]}).iloc[route]


def _shapes(path: Path, wanted: set[str]) -> dict[str, Floats]:
    if not wanted:
        return {}
    table = read_shapes_table(path)
    table = table.only(table.texts("shape_id").isin(wanted))
    lat_deg, lon_deg = table.numbers("shape_pt_lat"), table.numbers("shape_pt_lon")
    if fault := position_fault(lat_deg, lon_deg):
        raise table.error(*fault)
    order = np.argsort(table.numbers("shape_pt_sequence"), kind="stable")
    points = pd.DataFrame({"lat": lat_deg, "lon": lon_deg}).iloc[order]
    by_shape = points.groupby(table.texts("shape_id").to_numpy()[order])
    return {f"{path}, {shape_id}": shape.to_numpy() for shape_id, shape in by_shape}


def _calls(table: FeedTable, trips: FeedTable, stops: pd.DataFrame) -> pd.DataFrame:
    """In order, with the blanks that the feed has. An unknown stop is -1."""
    arrive_s, depart_s = (table.times_s(column, blanks=True) for column in ("arrival_time", "departure_time"))
    calls = pd.DataFrame(
        {
            "trip": trips.ids("trip_id").get_indexer(table.texts("trip_id")),
            "sequence": table.numbers("stop_sequence"),
            "stop": pd.Index(stops["id"]).get_indexer(table.texts("stop_id")),
            "arrive_s": np.where(np.isnan(arrive_s), depart_s, arrive_s),
            "depart_s": np.where(np.isnan(depart_s), arrive_s, depart_s),
            "boards": table.numbers("pickup_type", blanks=True) != 1,
            "alights": table.numbers("drop_off_type", blanks=True) != 1,
            "along": table.numbers("shape_dist_traveled", blanks=True),
        }
    )
    calls = calls[calls["trip"] >= 0].sort_values(["trip", "sequence"], ignore_index=True)
    if calls.empty or stops.empty:
        raise InputError(f"{table.where}: has no times for the trips of trips.txt at the stops of stops.txt")
    straight_m = along_m(*stops[["lat", "lon"]].to_numpy()[calls["stop"]].T)
    measured = (calls["along"].notna() & ~(calls.groupby("trip")["along"].diff() < 0)).groupby(calls["trip"])
    calls["along"] = calls["along"].where(measured.transform("all"), straight_m)
    return calls.drop(columns="sequence")


def _timed(calls: pd.DataFrame, trips: FeedTable, path: Path, notes: list[str]) -> pd.DataFrame:
    """Fill blank times by distance, and leave out the trips that make no sense."""
    trip = calls["trip"]
    both_s = pd.Series(calls[["arrive_s", "depart_s"]].to_numpy().ravel())
    twice = np.repeat(trip.to_numpy(), 2)
    wrapped = both_s.groupby(twice).ffill().groupby(twice).diff() < -DAY_S / 2  # 00:10 for 24:10
    both_s += DAY_S * wrapped.groupby(twice).cumsum()
    calls["arrive_s"], calls["depart_s"] = both_s.to_numpy().reshape(-1, 2).T
    known = calls.assign(along=calls["along"].where(calls["arrive_s"].notna()))
    before, after = known.groupby("trip").ffill(), known.groupby("trip").bfill()
    share = ((calls["along"] - before["along"]) / (after["along"] - before["along"])).fillna(0)
    between_s = before["depart_s"] + share * (after["arrive_s"] - before["depart_s"])
    calls = calls.fillna({"arrive_s": between_s, "depart_s": between_s}).drop(columns="along")
    backward = calls["arrive_s"].round() < calls.groupby("trip")["depart_s"].shift().round()
    faults = {
        "call at a stop that is not in stops.txt": calls["stop"] < 0,
        "have no time at their first or last stop": calls["arrive_s"].isna(),
        "go back in time": backward | (calls["depart_s"] < calls["arrive_s"]),
    }
    for fault, found in faults.items():
        if len(unsound := trip[found].unique()):
            names = listed([one_line(name)[:40] for name in trips.texts("trip_id").iloc[unsound]], 3)
            notes.append(f"{path}: left out the trips that {fault}: {names}")
            calls = calls[~calls["trip"].isin(unsound)]
    if calls.empty:
        raise InputError(f"{notes[-1]}, and so none is left")
    return calls.reset_index(drop=True)


def _runs(calls: pd.DataFrame, trips: FeedTable, frequencies: FeedTable) -> pd.DataFrame:
    """A row for each time in a day that a trip is made: `count` calls from `first`, later by `shift_s`."""
    runs = calls.reset_index().groupby("trip", as_index=False)
    runs = runs.agg(
        first=("index", "first"),
        count=("index", "size"),
        starts_s=("depart_s", "first"),
        ends_s=("arrive_s", "last"),
    ).assign(shift_s=0.0)
    pattern = pd.Index(trips.ids("trip_id")[runs["trip"]]).get_indexer(frequencies.texts("trip_id"))
    frequencies, pattern = frequencies.only(pattern >= 0), pattern[pattern >= 0]
    row, starts_s = _departures_s(frequencies)
    repeats = runs.iloc[pattern[row]].copy()
    shift_s = starts_s - repeats["starts_s"].to_numpy()
    for column in ("shift_s", "starts_s", "ends_s"):
        repeats[column] += shift_s
    return pd.concat([runs.drop(np.unique(pattern)), repeats], ignore_index=True)


def _departures_s(frequencies: FeedTable) -> tuple[Ints, Floats]:
    start_s, end_s = frequencies.times_s("start_time"), frequencies.times_s("end_time")
    headway_s = frequencies.numbers("headway_secs")
    if len(odd := np.flatnonzero((headway_s < 1) | (end_s < start_s))):
        raise frequencies.error(odd[0], "headway_secs must be 1 or more, and end_time after start_time")
    count = np.ceil((end_s - start_s) / headway_s).astype(np.intp)
    if count.sum() > MAX_CALLS:
        raise InputError(f"{frequencies.where}: makes over {MAX_CALLS:,} trips a day; check headway_secs")
    row, number = spread(np.zeros_like(count), count)
    return row, start_s[row] + number * headway_s[row]


def _services_on(day: date, tables: dict[str, FeedTable]) -> set[str]:
    weekly, exceptions, today = tables["calendar.txt"], tables["calendar_dates.txt"], day.toordinal()
    valid = (weekly.days("start_date") <= today) & (today <= weekly.days("end_date"))
    usual = weekly.texts("service_id")[valid & (weekly.numbers(WEEKDAYS[day.weekday()]) == 1)]
    change = exceptions.numbers("exception_type") * (exceptions.days("date") == today)
    added, removed = (set(exceptions.texts("service_id")[change == kind]) for kind in (1, 2))
    return (set(usual) | added) - removed


def _validity(tables: dict[str, FeedTable]) -> str:
    weekly, exceptions = tables["calendar.txt"], tables["calendar_dates.txt"]
    days = [*weekly.days("start_date"), *weekly.days("end_date"), *exceptions.days("date")]
    if not days:
        return "; its calendar is empty"
    return f"; its calendar is from {date.fromordinal(int(min(days)))} to {date.fromordinal(int(max(days)))}"
