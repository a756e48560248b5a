"""Traffic through edits, on a straight road with a longer way round by the north."""

import numpy as np
import pytest

from peloton.course.editing.session import EditSession
from peloton.formats.geo.map_edits import Edit
from peloton.maps.editing.draft import place_text
from peloton.raceday.traffic.editor_traffic import Commuters
from peloton.raceday.traffic.engine.state import ARRIVED
from peloton.raceday.traffic.playback import Playback


@pytest.fixture
def place(land_of):
    return lambda point: place_text(*land_of.degrees(point))


@pytest.fixture
def session(tmp_path, place):
    session = EditSession(tmp_path / "town.toml")
    for points in ((-900, 2900), (0, 1000 + 900j, 2000)):
        session.edit(Edit("draw", points=tuple(map(place, points))))
    return session


def spots(roadmap, sightings):
    """By car, in metres."""
    lat_deg, lon_deg = roadmap.network.locate(sightings["edge"], sightings["along_m"])
    return dict(zip(sightings["car"].tolist(), 75_900 * lon_deg + 111_200j * lat_deg, strict=True))


@pytest.mark.parametrize(
    "edit", [{"action": "delete"}, {"action": "set", "modes": "bike"}, {"action": "set", "direction": "east"}]
)
def test_cars_drive_off_a_road_that_is_taken_from_them_and_none_jumps(session, place, edit):
    commuters = Commuters(session, 3000, 1)
    old = commuters.go_on(None)
    old.run(400)
    last = spots(old.roadmap, old.sightings(400))
    session.edit(Edit(**edit, at=place(1000)))
    simulation, strays = commuters.go_on(old), commuters.strays
    assert len(strays.sightings) > 3
    while simulation.now_s < 1200:
        now = spots(old.roadmap, strays.at(simulation.now_s))
        now |= spots(simulation.roadmap, simulation.sightings(simulation.now_s))
        assert max(abs(now[car] - last[car]) for car in now.keys() & last.keys()) < 30
        last |= now
        simulation.step()
    assert (simulation.town.cars["status"][strays.sightings["car"]] == ARRIVED).all()


def test_a_day_played_against_a_clock_is_the_same_day(session):
    plain, playback = (Commuters(session, 3000, 1).go_on(None) for _ in range(2))
    playback = Playback(playback)
    while playback.moment.time_s < 300:
        playback.play(7.3)
        played = playback.halted()
    plain.run(played.now_s)
    assert np.array_equal(plain.town.cars["driven_m"], played.town.cars["driven_m"])
    assert playback.moment.arrived == np.sum(plain.town.cars["status"] == ARRIVED) > 0
