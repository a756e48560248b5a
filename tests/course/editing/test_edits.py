import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from peloton import Course, InputError, NoAnswerError, RoadMap
from peloton.course.editing import files
from peloton.course.editing.session import EditSession
from peloton.course.editing.sketch import Pin
from peloton.formats.geo.map_edits import Edit, read_map_edits
from peloton.formats.racing.course_file import Line
from peloton.maps.editing.draft import Draft
from peloton.maps.editing.edited_map import Edited, base_map
from peloton.maps.modes import Mode
from peloton.routing.plain import PlainSearch

SAMPLES = Path(__file__).parent / "samples"
WEST, TOP, EAST = "47.0,2.005", "47.01,2.005", "47.0,2.038"
LINK = Edit("draw", points=("47.01,2.01", "47.0,2.01"))
BLOCK_M = 1112, 758  # a hundredth of a degree north, and east


def village(*edits):
    return Edited.of(base_map(SAMPLES / "village.osm"), edits)


def metres(edited, start, end, mode="car"):
    return edited.roadmap((), None).route(start, end, mode=mode, cost="length").distance_m


@pytest.fixture
def session(tmp_path):
    return EditSession(Path(shutil.copy(SAMPLES / "village.osm", tmp_path)))


def test_version_1_opens_as_a_map():
    roadmap = RoadMap.load(SAMPLES / "version-1.edits.toml")
    there = roadmap.route(WEST, TOP, mode="car")
    assert there.distance_m == pytest.approx(sum(BLOCK_M), abs=3)
    assert any("New Road" in step.text for step in there.directions)
    for journey in (roadmap.route(TOP, WEST, mode="car"), roadmap.route(WEST, TOP, mode="bike")):
        assert journey.distance_m == pytest.approx(BLOCK_M[0] + 3 * BLOCK_M[1], abs=3)
    assert roadmap.route(TOP, WEST, mode="foot").distance_m == pytest.approx(there.distance_m)
    assert roadmap.network.lat_deg.min() == pytest.approx(47.0)
    assert roadmap.network.roads["lanes"].max() == 2
    with pytest.raises(NoAnswerError):
        roadmap.route(WEST, EAST, mode="car")


def test_a_banned_turn_outlasts_the_cutting_of_its_road():
    spur = Edit("draw", points=("47.0,2.01", "46.99,2.01"))
    assert metres(village(spur), WEST, TOP) > metres(village(spur), WEST, TOP, "bike") + 1000
    assert (
        village(spur).prepared.network.turns["banned"].sum()
        == village().prepared.network.turns["banned"].sum()
    )


def test_a_road_that_is_opened_or_made_two_way_again_is_as_it_was():
    at = "47.005,2.02"
    edits = [Edit("close", at), Edit("set", at, direction="north"), Edit("open", at)]
    with pytest.raises(NoAnswerError):
        metres(village(*edits), TOP, EAST)
    again = village(*edits, Edit("set", at, direction="both"))
    assert metres(again, TOP, EAST) == pytest.approx(metres(village(), TOP, EAST))


def test_drawn_roads_meet_where_they_cross_each_other_or_themselves():
    across = Edit("draw", points=("47.0,2.0", "47.0,2.02"))
    loop = Edit("draw", points=("46.99,2.01", "47.02,2.01", "47.02,2.02", "47.01,2.02", "47.01,2.0"))
    edited = Edited.of(base_map(None), [across, loop])
    assert len(edited.origin) == 6
    assert metres(edited, "47.0,2.0", "47.01,2.0") == pytest.approx(BLOCK_M[0] + 2 * BLOCK_M[1], abs=3)


@settings(max_examples=10, deadline=None, derandomize=True, database=None)
@given(st.integers(0, 10**6))
def test_after_any_drawing_roads_join_up_routes_are_exact_and_spots_keep_their_place(seed):
    random = np.random.default_rng(seed)
    lines = random.uniform((46.995, 2.0), (47.015, 2.04), (4, 3, 2))
    edits = [Edit("draw", points=tuple(f"{lat:.6f},{lon:.6f}" for lat, lon in line)) for line in lines]
    before, after = village(*edits[:2]), village(*edits)
    old, network = before.prepared.network, after.prepared.network
    edges = np.arange(len(network.tail))
    starts = np.column_stack(network.locate(edges, 0.0))
    assert all(np.ptp(starts[network.tail == junction], axis=0).max() < 1e-4 for junction in network.tail)
    planner = after.roadmap((), None).planner(Mode.CAR)
    plain = PlainSearch(network.graph, planner.router.shortcuts.weight)
    for start, goal in random.choice(edges, (10, 2)):
        assert planner.router.path(start, goal)[0] == pytest.approx(plain.path(start, goal)[0])
    spots = np.arange(len(old.tail)), old.length_m * random.random(len(old.tail))
    assert np.allclose(network.locate(*after.follow(before, *spots)), old.locate(*spots), atol=1e-6, rtol=0)
    assert (before.follow(after, edges, network.length_m / 2)[0] < 0).any()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('action = "delete"\nat = "47.005,2.005"', "edit no. 1: no road is within"),
        ('action = "close"\nat = "2.03,47.0"', "swapped"),
        ('action = "close"\nat = "High Street"', "no position"),
        ('action = "set"\nat = "47.0,2.03"', "needs one of them"),
        ('action = "set"\nat = "47.0,2.03"\nlanes = 4', "`lanes` should be 1, 2 or 3"),
        ('action = "set"\nat = "47.0,2.03"\nmodes = "tram"', "no mode"),
        ('action = "set"\nat = "47.0,2.03"\ndirection = "north"', "north is across the road; give east"),
        ('action = "draw"\npoints = ["47.0,2.03", "47.0,2.03"]', "longer"),
    ],
)
def test_a_bad_edit_is_named(session, text, cause):
    session.edits_file.path.write_text(f'map = "village.osm"\n[[edits]]\n{text}')
    with pytest.raises(InputError, match=f"village.edits.toml: .*{cause}"):
        RoadMap.load(session.edits_file.path)


def test_positions_and_modes_may_be_lists_and_directions_short(tmp_path):
    text = '[[edits]]\naction = "draw"\npoints = [[47, 2.5], "47.1,2.6"]\ndirection = "NE"\n'
    text += '[[edits]]\naction = "set"\nat = [47, 2.5]\nmodes = ["car", "foot"]\ndirection = "Southwest"'
    (tmp_path / "map.toml").write_text(text)
    assert read_map_edits(tmp_path / "map.toml").edits == (
        Edit("draw", points=("47,2.5", "47.1,2.6"), direction="north-east"),
        Edit("set", "47,2.5", modes="car+foot", direction="south-west"),
    )


def test_the_course_follows_edits_undo_and_redo_and_its_sprint_stays_put(session):
    sprint = Pin("sprint", 47.01, 2.007, Line(0))
    session.redraw(replace(session.state.sketch.through((WEST, TOP)), pins=(sprint,)))
    long_m = session.course.distance_m
    session.edit(LINK)
    assert session.course.distance_m == pytest.approx(long_m - 2 * BLOCK_M[1], abs=3)
    assert session.course.distance_m - session.course.sprints[0].distance_m == pytest.approx(152, abs=3)
    session.step(-1)
    assert (session.course.distance_m, session.can_step(1)) == (long_m, True)
    with pytest.raises(InputError):
        session.edit(Edit("close", "47.005,2.005"))
    session.step(1)
    assert session.state.edits == (LINK,)
    session.step(-1)
    session.edit(Edit("close", "47.005,2.02"))
    assert (session.course, session.can_step(1), "no route" in session.trouble) == (None, False, True)


def test_edits_made_one_by_one_give_the_map_that_their_file_does(session):
    at = "47.005,2.01"
    for edit in (
        LINK,
        Edit("set", at, direction="north"),
        Edit("close", EAST),
        Edit("delete", "47.01,2.015"),
    ):
        session.edit(edit)
        session.save()
        loaded = RoadMap.load(session.edits_file.path)
        one, other = (each.planner(Mode.CAR).router.shortcuts.weight for each in (loaded, session.roadmap))
        assert one == pytest.approx(other, rel=1e-4)


def test_an_empty_map_is_saved_reopened_and_loaded_as_a_course(tmp_path):
    session = EditSession(tmp_path / "new.toml")
    session.edit(Edit("draw", points=("47.0,2.0", "47.0,2.04")))
    feed = Pin("feed", 47.0, 2.015, Line(0, "Café"))
    session.redraw(replace(session.state.sketch.through((WEST, EAST)), pins=(feed,)))
    assert [path.name for path in session.save()] == ["new.toml", "new.course.toml"]
    assert not session.unsaved
    for course in (Course.load(tmp_path / "new.course.toml"), EditSession(tmp_path / "new.toml").course):
        assert course.distance_m == pytest.approx(3.3 * BLOCK_M[1], abs=3)
        assert (course.feeds[0].name, course.feeds[0].distance_m) == ("Café", pytest.approx(758, abs=2))


@pytest.fixture
def track(tmp_path):
    points = "47.0,2.0,9\n47.0,2.01,9\n47.0,2.02,9\n47.005,2.02,9\n47.01,2.02,9\n47.01,2.01,9\n47.01,2.0,9\n"
    (tmp_path / "track.csv").write_text("lat,lon,height_m\n" + points)
    return str(tmp_path / "track.csv")


def test_a_track_is_traced_with_waypoints(session, track):
    traced = EditSession(session.source, course=track)
    assert traced.course.distance_m == pytest.approx(BLOCK_M[0] + 4 * BLOCK_M[1], rel=0.02)


def test_a_traced_track_is_saved_under_its_own_name_and_over_no_other_course(session, track, tmp_path):
    (tmp_path / "village.course.toml").write_text("# another")
    names = [EditSession(session.source, course=track).save()[1].name for _ in range(2)]
    assert names == ["track.course.toml", "track-2.course.toml"]
    assert (tmp_path / "village.course.toml").read_text() == "# another"


def test_a_track_that_the_edits_cut_opens_with_its_trouble(session, track):
    session.edit(Edit("close", "47.005,2.02"))
    session.save()
    traced = EditSession(session.source, course=track)
    assert traced.course is None and "no route" in traced.trouble


def test_a_save_keeps_the_old_file_and_a_failed_one_changes_nothing(session, monkeypatch):
    path = session.edits_file.path
    path.write_text("# typed meanwhile")
    session.edit(LINK)
    session.save()
    session.edit(Edit("close", WEST))
    session.save()
    assert Path(f"{path}.bak").read_text() == "# typed meanwhile"
    saved = path.read_bytes()
    session.step(-1)

    def full(*_):
        raise OSError(28, "No space left on device")

    for name, place, fault in (("replace", Path, full), ("MAX_TOML_BYTES", files, 10)):
        with monkeypatch.context() as patch, pytest.raises(InputError):
            patch.setattr(place, name, fault)
            session.save()
        assert (path.read_bytes(), session.unsaved, len([*path.parent.iterdir()])) == (saved, True, 3)


def test_an_edit_or_an_undo_applies_no_earlier_edit_again_and_an_undone_join_leaves_no_mark(
    session, monkeypatch
):
    applied, apply = [], Draft.apply
    monkeypatch.setattr(Draft, "apply", lambda draft, edit: (applied.append(edit), apply(draft, edit)))
    short = (
        Edit("draw", points=("47.01,2.01", "47.006,2.01")),
        Edit("draw", points=("47.0,2.01", "47.004,2.01")),
    )
    later = (Edit("draw", points=("47.006,2.01", "47.004,2.01")), Edit("delete", EAST))
    for edit in (*short, later[0]):
        session.edit(edit)
    session.step(-1)
    session.edit(later[1])
    assert applied == [*short, *later]
    afresh = village(*short, later[1]).prepared.network.roads
    assert (session.roadmap.network.roads["junctions"] == afresh["junctions"]).all()
