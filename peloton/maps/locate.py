"""Which spot on the roads a place means, to a traveller or to whoever closes a road."""

import numpy as np

from peloton.base.errors import InputError
from peloton.base.text import area
from peloton.maps.cache import PreparedMap
from peloton.maps.modes import EVERYONE, Mode
from peloton.maps.network import Network, Spot
from peloton.maps.places import Place
from peloton.maps.tags import KINDS

Where = str | tuple[float, float]
Span = tuple[int, float, float]  # a road, and the metres along it from and to

FAR_M = 1000.0  # a place farther than this from any road is refused
NEAR_M = 100.0
_MAIN_ROAD_M = 300.0  # how much farther from a town's centre a road may be, for each unit less of race factor
_TUNNEL_FACTOR, _TUNNEL_M = 3.0, 500.0  # whoever stands near a tunnel is more likely above it than in it
_RACE_FACTORS = np.array([kind.race_factor for kind in KINDS])


def find_place(prepared: PreparedMap, where: Where) -> Place:
    """Look up a name, `LAT,LON` or a pair of degrees."""
    return prepared.gazetteer.find(where if isinstance(where, str) else "{:.8f},{:.8f}".format(*where))


def snap(prepared: PreparedMap, place: Place, mode: Mode) -> tuple[Spot, float] | None:
    """Find the spot on a road for a place, and how far off it is; None if no road is near.

    For a town it is on a main road, and it is never on roads that are cut off from the rest.
    """
    for reach_m in (FAR_M,) if place.kind else (NEAR_M, FAR_M):
        near = prepared.index.near(place.lat_deg, place.lon_deg, reach_m)
        roads = prepared.network.roads[near.road]
        score_m = near.off_m * np.where(roads["tunnel"], _TUNNEL_FACTOR, 1.0)
        if place.kind not in ("", "street"):
            score_m += _TUNNEL_M * roads["tunnel"]
            score_m += _MAIN_ROAD_M * _RACE_FACTORS[roads["kind"]] * (mode != Mode.FOOT)
        score_m[prepared.joined[near.road] & mode == 0] = np.inf
        if score_m.min(initial=np.inf) < (np.inf if reach_m == FAR_M else reach_m):
            return near.spot(int(score_m.argmin())), float(near.off_m[score_m.argmin()])
    return None


def find_spot(prepared: PreparedMap, place: Place, mode: Mode) -> Spot:
    """Find the spot on a road for a place, and refuse a place that is far from any."""
    return snap_or_refuse(prepared, place, mode)[0]


def snap_or_refuse(prepared: PreparedMap, place: Place, mode: Mode) -> tuple[Spot, float]:
    """As `snap`, but a place that is far from any road is refused."""
    if snapped := snap(prepared, place, mode):
        return snapped
    raise _too_far(prepared.network, place, FAR_M, mode)


def is_off_road(place: Place, off_m: float) -> bool:
    """Whether a place is far enough from its spot to say so. A name covers more ground than a position."""
    return off_m > NEAR_M * (5 if place.kind else 1)


def find_spans(prepared: PreparedMap, where: Where, modes: Mode) -> tuple[str, tuple[Span, ...]]:
    """Find what closing a place shuts, and its name: all of a named street, or one point of a road."""
    network = prepared.network
    if isinstance(where, str) and len(roads := prepared.gazetteer.street(where)):
        return where, tuple((road, 0.0, float(network.length_m[2 * road])) for road in roads.tolist())
    place = find_place(prepared, where)
    if place.kind:
        spot = find_spot(prepared, place, modes)
    else:
        near = prepared.index.near(place.lat_deg, place.lon_deg, NEAR_M)
        used = np.flatnonzero(network.roads["modes"][near.road].max(axis=1) & modes)
        if not len(used):
            raise _too_far(network, place, NEAR_M, modes)
        spot = near.spot(used[0])
    name = f"{network.name(spot.road) or 'the road'} at {place.name}"
    return name, ((spot.road, spot.along_m, spot.along_m),)


def coverage(network: Network) -> str:
    """The area of a map, for a message."""
    if not len(network.roads):
        return "the map has no roads"
    return f"the map covers {area(network.lat_deg, network.lon_deg)}"


def _too_far(network: Network, place: Place, within_m: float, mode: Mode) -> InputError:
    road = "road" if mode == EVERYONE else f"road that can be taken {mode.phrase}"
    return InputError(
        f"{place.name} is over {within_m:,.0f} m from any {road}; "
        f"give LAT,LON nearer one ({coverage(network)})"
    )
