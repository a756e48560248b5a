"""Roads in riding order. A lone track is one road, and a circuit is a road that is ridden again."""

from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from peloton.base.errors import InputError
from peloton.base.geometry import apart_m
from peloton.course.footprint import Footprint
from peloton.course.road import Road

_LAP_MISS_M, _LAP_RISE_M = 200.0, 30.0  # how far a lap may end from its start, across and in height
_SAME_SPOT_M = 2.0  # a lap that misses by more leaves out road, so it is matched to its map afresh


@dataclass(frozen=True, eq=False)
class Route:
    """Roads that the race runs along one after another, from `start_m` along them."""

    roads: tuple[Road, ...]
    start_m: float = 0.0

    @classmethod
    def along(cls, road: Road) -> "Route":
        """The route from one end of a road to the other."""
        return cls((road,))

    @classmethod
    def with_laps(cls, road: Road, lap_start_m: float, laps: int) -> "Route":
        """The route along a road to `lap_start_m`, and then `laps` times round the rest of it."""
        run_in = [road.section(0, lap_start_m)] if lap_start_m else []
        return cls((*run_in, *[_closed(road.section(lap_start_m, road.length_m))] * laps))

    @cached_property
    def road(self) -> Road:
        """The whole way as one road."""
        roads = self.roads
        starts_m = np.append(0.0, np.cumsum([road.length_m for road in roads]))
        columns = {
            field.name: np.concatenate([getattr(road, field.name) for road in roads])
            for field in fields(Road)
            if field.name != "under"
        }
        columns["distance_m"] += np.repeat(starts_m[:-1], [len(road.distance_m) for road in roads])
        laid = [road.under.moved(at_m) for road, at_m in zip(roads, starts_m, strict=False) if road.under]
        under = Footprint.joined(laid) if len(laid) == len(roads) else None
        return Road(**columns, under=under).section(self.start_m, float(starts_m[-1]))


def _closed(lap: Road) -> Road:
    """A lap that ends exactly where it starts. A recorded one misses by a little, which is shared out."""
    missed_m = float(apart_m(lap.lat_deg[0], lap.lon_deg[0], lap.lat_deg[-1], lap.lon_deg[-1]))
    rise_m = lap.height_m[-1] - lap.height_m[0]
    if missed_m > _LAP_MISS_M or abs(rise_m) > _LAP_RISE_M:
        how = f"{missed_m:,.0f} m from" if missed_m > _LAP_MISS_M else f"{abs(rise_m):.0f} m in height from"
        raise InputError(
            f"the lap ends {how} its start; give the kilometre where the circuit starts, or no laps"
        )
    share = lap.distance_m / lap.length_m
    lat_deg, lon_deg, height_m = (
        column - share * (column[-1] - column[0])
        for column in (lap.lat_deg, np.unwrap(lap.lon_deg, period=360), lap.height_m)
    )
    under = None if missed_m > _SAME_SPOT_M else lap.under
    return replace(lap, lat_deg=lat_deg, lon_deg=lon_deg, height_m=height_m, under=under)
