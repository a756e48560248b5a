"""A map's roads, with the closures that are in force, and routes on them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats
from peloton.base.errors import InputError, require_range
from peloton.base.files import FilePath
from peloton.maps.cache import PreparedMap, load_prepared
from peloton.maps.costs import AMATEUR, Cost, Costs, Cyclist, cost_of_turning
from peloton.maps.directions import directions
from peloton.maps.heights.ground import Rasters, ground_m, raster_paths
from peloton.maps.index import Kerb
from peloton.maps.journey import Journey, NoRouteError
from peloton.maps.locate import Span, Where, find_place, find_spans, find_spot, is_off_road, snap
from peloton.maps.modes import EVERYONE, Mode
from peloton.maps.places import Place
from peloton.maps.planner import Planner
from peloton.maps.trace import Trace

_LONG_TUNNEL_M = 500.0  # many such are forbidden to cyclists and walkers, and few maps say so
_ONWARD = {Mode.CAR: (Mode.FOOT,), Mode.BIKE: (Mode.GRAVEL, Mode.GRAVEL | Mode.FOOT)}


@dataclass(frozen=True, eq=False)
class Closure:
    """What `RoadMap.close` shut, to hand to `RoadMap.reopen`. Its `name` says which road that is."""

    name: str
    spans: tuple[Span, ...]
    modes: Mode = EVERYONE


class RoadMap:
    """The roads and paths of an OpenStreetMap extract. Get one from `RoadMap.load`.

    A place is a name on the map, `"LAT,LON"` or a pair of degrees.
    """

    def __init__(self, prepared: PreparedMap, dem: tuple[Path, ...] = (), source: Path | None = None) -> None:
        self.prepared, self.network, self.dem, self.source = prepared, prepared.network, dem, source
        self.closures: list[Closure] = []
        self.slowness = np.ones(len(self.network.modes))  # by edge
        self._planners: dict[tuple[Mode, Cost, Cyclist], Planner] = {}

    @classmethod
    def load(cls, path: FilePath, *, dem: Rasters = None) -> "RoadMap":
        """Open a map. The first time is slow, and what it works out is cached.

        Parameters
        ----------
        path
            An OpenStreetMap extract (`.osm.pbf`, `.osm`, `.osm.gz`), or a `.toml` file of edits to one.
        dem
            One or more height rasters (GeoTIFF or SRTM). Without them every road is level.
        """
        if Path(path).suffix.lower() == ".toml":
            from peloton.maps.editing.edited_map import load_edited

            return load_edited(Path(path), raster_paths(dem))
        return cls(load_prepared(Path(path)), raster_paths(dem), Path(path))

    def route(
        self,
        start: Where,
        end: Where,
        *,
        via: Sequence[Where] = (),
        mode: str = "bike",
        cost: Cost = "time",
        power_w: float = Cyclist.power_w,
        mass_kg: float = Cyclist.mass_kg,
    ) -> Journey:
        """Find the best route from one place to another that keeps off what is closed.

        Parameters
        ----------
        start, end
            Places: a name on the map, `"LAT,LON"` or a pair of degrees.
        via
            Places to pass on the way, in order.
        mode
            `car`, `bike`, `gravel`, `foot`, or a union such as `car+foot`.
        cost
            What to have least of: `time`, `length` or `climbing`. `race` prefers wide, paved, main roads.
        power_w, mass_kg
            The power that a cyclist holds, and his mass with his bicycle. They set his speed.

        Returns
        -------
        Journey
            The route's length, time, points and directions.

        Raises
        ------
        NoAnswerError
            If there is no route. Its `offer` is one that goes on by another mode, or None.
        """
        asked, cyclist = Mode.parse(mode), Cyclist(power_w, mass_kg)
        if cost not in get_args(Cost):
            raise InputError(f"the cost must be one of {', '.join(get_args(Cost))}, not {cost!r}")
        if cost == "climbing" and not self.dem:
            raise InputError("the route with the least climbing needs heights; give a raster with --dem")
        places = [
            find_place(self.prepared, where)
            for where in (start, *([via] if isinstance(via, str) else via), end)
        ]
        for place in places:
            find_spot(self.prepared, place, EVERYONE)
        if journey := self._journey(places, asked, cost, cyclist):
            return journey
        message = f"no route {asked.phrase} from {places[0].name} to {places[-1].name}"
        message += " through the via-points" * (len(places) > 2) + " that keeps off what is closed" * bool(
            self.closures
        )
        for onward in _ONWARD.get(asked, (Mode.FOOT,)):
            if offer := self._journey(places, asked | onward, cost, cyclist):
                raise NoRouteError(f"{message}; there is one with --mode {offer.mode}", offer)
        raise NoRouteError(message)

    def close(self, place: Where, *, mode: str | None = None) -> Closure:
        """Shut a road both ways, for all routes from now on.

        Parameters
        ----------
        place
            A position, which shuts the nearest road at that point, or a street's name, which shuts it all.
        mode
            Shut it to this mode alone, such as `car`, and not to everyone.

        Returns
        -------
        Closure
            What to hand to `reopen`.
        """
        modes = Mode.parse(mode) if mode else EVERYONE
        name, spans = find_spans(self.prepared, place, modes)
        return self.enforce(Closure(name, spans, modes))

    def reopen(self, closure: Closure) -> None:
        """Open a road again.

        Parameters
        ----------
        closure
            What `close` returned.
        """
        self.closures.remove(closure)
        self._tell_planners(closure)

    def slow(self, place: Where, factor: float) -> None:
        """Make a road take longer, as roadworks or a queue would.

        Parameters
        ----------
        place
            A position, for the nearest road from junction to junction, or the name of a street.
        factor
            How many times its usual time it takes, from 1 to 1,000. 1 undoes an earlier call.
        """
        require_range("the factor", factor, 1, 1000)
        edges = [
            2 * road + back for road, _, _ in find_spans(self.prepared, place, EVERYONE)[1] for back in (0, 1)
        ]
        for (_, cost, _), planner in self._planners.items():
            if cost == "time":
                planner.set_costs(edges, planner.edge_cost[edges] / self.slowness[edges] * factor)
        self.slowness[edges] = factor

    @cached_property
    def _height_m(self) -> Floats:
        """By point of the network; level without a raster."""
        if not self.dem:
            return np.zeros(len(self.network.position_m))
        from peloton.maps.heights.whole_map import level_roads

        return level_roads(self.network, self.dem)

    def costs(self, cyclist: Cyclist = AMATEUR) -> Costs:
        """Price the map's edges and turns. The power and mass of `cyclist` set the times by bicycle."""
        return Costs(self.network, self._height_m, cyclist)

    def planner(self, mode: Mode, cost: Cost = "time", cyclist: Cyclist = AMATEUR) -> Planner:
        """Get the planner of routes for a mode. It is made once, and follows every closure.

        Parameters
        ----------
        mode
            How one travels.
        cost
            What its routes have least of, as for `route`.
        cyclist
            The power and mass that set the times by bicycle.
        """
        if (mode, cost, cyclist) not in self._planners:
            costs = self.costs(cyclist)
            edge_cost = costs.of_edges(mode, cost) * (self.slowness if cost == "time" else 1.0)
            planner = Planner(self.prepared, edge_cost, costs.of_turns(mode, cost), costs.tolls(mode, cost))
            planner.block(self.shut_spans(mode, self.closures))
            self._planners[mode, cost, cyclist] = planner
        return self._planners[mode, cost, cyclist]

    def drivable(self) -> NDArray[np.bool_]:
        """By edge, whether a car may use it. A road that is closed anywhere is closed all along."""
        planner = self.planner(Mode.CAR)
        return np.asarray(np.isfinite(planner.edge_cost) & ~planner.shut)

    def kerb(self) -> Kerb:
        """Index the roads on which a car can stand, with the closures that are now in force."""
        return Kerb(self.network, self.drivable(), self.prepared.joined)

    def enforce(self, closure: Closure) -> Closure:
        """Put a `closure` in force until it is reopened, and return it. `close` makes one from a place."""
        self.closures.append(closure)
        self._tell_planners(closure)
        return closure

    def _tell_planners(self, changed: Closure) -> None:
        for (mode, _, _), planner in self._planners.items():
            planner.block(self.shut_spans(mode, [changed]))

    def shut_spans(self, mode: Mode, changed: list[Closure]) -> dict[int, list[tuple[float, float]]]:
        """List the stretches that are now shut, by road, each as metres from and to.

        Parameters
        ----------
        mode
            To whom they are shut. A union passes where any of its modes may.
        changed
            Closures, in force or not. Only their roads are listed.
        """
        blocks: dict[int, list[tuple[float, float]]] = {span[0]: [] for one in changed for span in one.spans}
        for closure in self.closures:
            spared = mode & ~closure.modes
            for road, from_m, to_m in closure.spans:
                if road in blocks and not (self.network.roads["modes"][road] & spared).any():
                    blocks[road].append((from_m, to_m))
        return blocks

    def _journey(self, places: list[Place], mode: Mode, cost: Cost, cyclist: Cyclist) -> Journey | None:
        snapped = [found for place in places if (found := snap(self.prepared, place, mode))]
        if len(snapped) < len(places):
            return None
        trace = self.planner(mode, cost, cyclist).trace([spot for spot, _ in snapped])
        if trace is None:
            return None
        notes = [
            f"{place.name} is {off_m:,.0f} m from the route, which keeps to the roads"
            for place, (_, off_m) in zip(places, snapped, strict=True)
            if is_off_road(place, off_m)
        ]
        return self._describe(trace, mode, f"{places[0].name} to {places[-1].name}", cyclist, notes)

    def notes_on_time(self, mode: Mode) -> list[str]:
        """Give a note if the times for `mode` leave out the hills, as on a map with no heights."""
        return (
            [] if self.dem or Mode.CAR in mode else ["the time is for level roads; give heights with --dem"]
        )

    def _describe(
        self,
        trace: Trace,
        mode: Mode,
        name: str,
        cyclist: Cyclist = AMATEUR,
        notes: Sequence[str] = (),
    ) -> Journey:
        network, costs = self.network, self.costs(cyclist)
        line, layers = trace.line(network), costs.layers(mode)
        for layer in list(mode)[1:]:
            if length_m := trace.length_m[layers[trace.edges] == layer].sum():
                notes = [*notes, f"{length_m / 1000:.1f} km of this route are {layer.phrase}"]
        if pushed_m := trace.length_m[(network.pushed & layers)[trace.edges] > 0].sum():
            notes = [*notes, f"you must walk your bicycle for {pushed_m:,.0f} m of this route"]
        tunnel_m = trace.length_m[network.roads["tunnel"][trace.edges // 2]].sum()
        if tunnel_m > _LONG_TUNNEL_M and Mode.CAR not in mode:
            notes = [*notes, f"{tunnel_m / 1000:.1f} km are in tunnels; see that you may use them"]
        turns_s = cost_of_turning(mode, "time", network.turn_deg(trace.edges[:-1], trace.edges[1:]))
        height_m = None
        if self.dem:
            ground_m(self.dem, line.lat_deg, line.lon_deg)  # refuses a route that leaves the rasters
            height_m = np.interp(line.position_m, network.position_m, self._height_m)
        return Journey(
            name=name,
            mode=mode.word,
            distance_m=float(line.distance_m[-1]),
            time_s=trace.total(network, costs.time_s(mode) * self.slowness) + float(turns_s.sum()),
            ascent_m=None if height_m is None else float(np.maximum(np.diff(height_m), 0).sum()),
            points=np.column_stack([line.lat_deg, line.lon_deg]),
            height_m=height_m,
            directions=directions(network, trace, layers),
            notes=(*notes, *self.notes_on_time(mode)),
        )
