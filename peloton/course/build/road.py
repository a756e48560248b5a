"""From a raw track to a clean road."""

from dataclasses import replace

import numpy as np

from peloton.base.geometry import along_m
from peloton.course.build.line import Centreline, road_of_line
from peloton.course.build.positions import sound_positions
from peloton.course.road import Road, even_samples_m, require_length
from peloton.course.surroundings import NOTHING, Surroundings
from peloton.formats.tracks.track import Track
from peloton.maps.heights.clean import clean_heights


def road_of_track(track: Track, around: Surroundings = NOTHING) -> tuple[Road, list[str]]:
    """Clean a track into a road, with notes on what was mended or dropped."""
    if track.lat_deg is None or track.lon_deg is None:
        assert track.distance_m is not None
        distance_m = track.distance_m - track.distance_m[0]
        require_length(distance_m[-1])
        grid_m = even_samples_m(distance_m[-1])
        height_m, notes = clean_heights(distance_m, track.height_m, grid_m)
        if around.dem or around.roadmap:
            notes.append("a profile has no positions, so the map and the rasters are not used")
        line = Centreline.plain(*np.full((2, len(grid_m)), np.nan))
        road = Road(grid_m, *line[:2], height_m, np.zeros_like(grid_m), line.width_m, line.surface)
        return road, [*track.notes, *notes]
    kept, notes = sound_positions(track.lat_deg, track.lon_deg)
    line = Centreline.plain(track.lat_deg[kept], track.lon_deg[kept])
    distance_m = along_m(line.lat_deg, line.lon_deg)
    require_length(distance_m[-1])
    under = None
    if around.roadmap:
        from peloton.course.build.on_roads import onto_roads

        line, distance_m, under, map_notes = onto_roads(around.roadmap, line.lat_deg, line.lon_deg)
        notes += map_notes
    road, height_notes = road_of_line(line, around.dem, (distance_m, track.height_m[kept]))
    return replace(road, under=under), [*track.notes, *notes, *height_notes]
