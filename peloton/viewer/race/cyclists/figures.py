"""Cyclists as triangles: each has as fine a skin as his size in the picture calls for, and a shadow."""

import math

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats, Points
from peloton.viewer.graphics.perspective import Perspective, places
from peloton.viewer.race.cyclists.riders import CHEST_M, Bodies
from peloton.viewer.race.cyclists.skeleton import pose
from peloton.viewer.race.cyclists.skin import Cloth, Skin, skin
from peloton.viewer.race.render.meshes import CAST, SKINNED, Finish, Mesh, paint

SPECKS_GONE = 0.2  # the zoom below which only groups are marked

# For each level of skin: from what zoom, and up to which rider from the eye, in a level view and from above
_SKINS = ((75.0, 5, 5), (27.0, 20, 26), (7.0, 56, 300), (0.0, math.inf, math.inf))
_SHADOWS = ((math.inf, 0, 0), (75.0, 5, 5), (18.0, 30, 80), (9.0, 60, 300))
_FROM_ABOVE_RAD = 0.25  # from here, those in front no longer hide the rest
_LEAST_ZOOM, _MOST_SWELLING = 5.0, 8.0  # from afar a rider is enlarged and all jersey, to stay in sight
_SHADOW_UP_M = 0.03
_LENS_ROOM_M = 3.0  # a rider who is nearer to the camera would fill the picture

_Singles = NDArray[np.float32]


def in_sight(view: Perspective, bodies: Bodies) -> NDArray[np.bool_]:
    """Tell which cyclists are in a view, and neither too far off to show nor on top of the camera."""
    chests = bodies.place.T + np.array([0, 0, CHEST_M])
    away_m = np.linalg.norm(chests - view.eye, axis=1)
    near_m = min(_LENS_ROOM_M, 0.85 * view.distance_m)
    return np.asarray(view.sees(chests, 2.5) & (away_m > near_m) & (view.focal > SPECKS_GONE * away_m))


def figures(
    view: Perspective, bodies: Bodies, detail: float, *, time_trial: bool = False, shadows: bool = True
) -> list[Mesh]:
    """Give the meshes of cyclists and their shadows. With more `detail`, more have the finer skins."""
    if not len(bodies.size):
        return []
    away_m = np.linalg.norm(bodies.place.T - view.eye, axis=1)
    bodies, zoom = bodies.some(away_m.argsort()), view.focal / np.sort(away_m)
    bodies.clothes[:, zoom < _LEAST_ZOOM] = bodies.clothes[Cloth.JERSEY, zoom < _LEAST_ZOOM]
    axes = (_axes(bodies) * bodies.size * np.clip(_LEAST_ZOOM / zoom, 1, _MOST_SWELLING)).astype(np.float32)
    feet = (bodies.place - view.eye[:, None]).astype(np.float32)
    x, y, z = pose(bodies.postures, bodies.crank_rad, bodies.pedalling).transpose(1, 0, 2)[:, :, None]
    joints, meshes = feet + x * axes[0] + y * axes[1] + z * axes[2], []
    for finish, levels in ((Finish.FIGURE, _SKINS), (Finish.SHADOW, _SHADOWS * shadows)):
        first = 0
        for level, (least, *most) in enumerate(levels):
            end = int(
                min((zoom * detail > least).sum(), most[int(view.pitch_rad > _FROM_ABOVE_RAD)] * detail**2)
            )
            if end > first:
                these, first, chosen = slice(first, end), end, skin(level, time_trial)
                bones = chosen.bones(joints[..., these], *axes[1:, :, these])
                if finish is Finish.SHADOW:
                    _flatten(bones, feet[:, these], (bodies.ahead * bodies.grade_frac)[these])
                    vertices = _vertices(chosen, bones, bodies.shade[these])
                else:
                    vertices = _vertices(chosen, bones, bodies.clothes[:, these][chosen.cloth])
                    vertices["normal"] = chosen.normals(bones)
                meshes.append(
                    Mesh(
                        finish, vertices, tuple(view.eye.tolist()), corners=chosen.corners(vertices.shape[1])
                    )
                )
    return meshes


def _axes(bodies: Bodies) -> Floats:
    """Each cyclist's forward, left and up, as [those three, xyz, rider]."""
    ahead, lean = bodies.ahead, np.exp(1j * bodies.lean_rad)
    forward, left = places(ahead, bodies.grade_frac).T, places(1j * ahead, 0).T
    up = places(-ahead * bodies.grade_frac, 1).T
    return np.array([forward, left * lean.real - up * lean.imag, up * lean.real + left * lean.imag])


def _flatten(bones: _Singles, feet: _Singles, slope: Points) -> None:
    """Cast bones along the sun's rays onto the plane of the road under each rider."""
    normal = places(-slope, 1).T.astype(np.float32)
    ray = np.array([[-CAST.real], [-CAST.imag], [1]], np.float32)
    above_m = (bones * normal).sum(axis=2, keepdims=True)
    above_m[:, 0] -= (feet * normal).sum(axis=0) + _SHADOW_UP_M
    bones -= above_m * (ray / (ray * normal).sum(axis=0))


def _vertices(chosen: Skin, bones: _Singles, colours: NDArray[np.uint32]) -> NDArray[np.void]:
    spots = chosen.places(bones)
    vertices = np.zeros(spots.shape[:2], SKINNED)
    vertices["place"] = spots
    paint(vertices, "colour", colours[..., None].view(np.uint8))
    return vertices
