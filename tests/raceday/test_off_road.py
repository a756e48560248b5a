import gzip
import json
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from scipy import ndimage

from peloton import Course, Grid, InputError, NoAnswerError
from peloton.base.geometry import apart_m
from peloton.raceday.off_road.safety import clearance

YARD = "type octile\nheight 3\nwidth 4\nmap\n.@..\n.T.@\n....\n"
LEVEL_MPS = 0.6 * 6 / 3.6 * math.exp(-3.5 * 0.05)  # Tobler's, off a path


def two_gates():
    """A wall with a gate of one cell straight ahead, and one of nine farther off."""
    passable = np.ones((41, 41), dtype=bool)
    passable[20] = False
    passable[20, 10] = passable[20, 27:36] = True
    return Grid(passable)


def cliff(east_m, north_m):
    """A step of 100 m along north = 2000, which eases into a ramp east of 2500."""
    return 500 + 100 * np.clip((north_m - 2000) / np.where(east_m < 2500, 40, 800) + 0.5, 0, 1)


@pytest.mark.parametrize(
    "content",
    [
        YARD.encode(),
        YARD.replace("\n", "\r\n").encode("utf-16"),
        ("\ufeff\n" + YARD.upper().replace("\n", "  \n\n")).encode(),
        YARD.partition("map\n")[2].lower().encode(),
        gzip.compress(YARD.encode()),
    ],
)
def test_a_map_reads_the_same_however_it_was_saved(tmp_path, content):
    (tmp_path / "yard.map").write_bytes(content)
    assert Grid.load(tmp_path / "yard.map").route("0,0", "3, 0").distance_m == 7


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (YARD[:-5], "has 2 rows, but the height is 3"),
        (YARD[:-2], "line 7: has 3 cells"),
        (YARD.replace("T", "?"), "line 6: '\\?' is no cell"),
        ("type octile\nheight 999999999\nwidth 999999999\nmap\n", "no rows"),
    ],
)
def test_a_damaged_map_is_refused(tmp_path, text, complaint):
    (tmp_path / "yard.map").write_text(text)
    with pytest.raises(InputError, match=complaint):
        Grid.load(tmp_path / "yard.map")


def test_a_wide_picture_keeps_its_thinnest_wall(tmp_path):
    pixels = np.zeros((4, 5000, 4), np.uint8)  # black, but transparent
    pixels[:3, 4000] = (90, 0, 0, 255)
    Image.fromarray(pixels).save(tmp_path / "wall.png")
    walk = Grid.load(tmp_path / "wall.png", cell_m=2).route((3999, 0), (4001, 0))
    assert (walk.distance_m, walk.time_s) == pytest.approx((16, 16 / LEVEL_MPS))


@pytest.mark.parametrize("start", ["10,5", "10,19", "0,0"])
def test_the_safest_path_takes_the_wide_gate_even_from_beside_a_wall(start):
    short, safe = (two_gates().route(start, "10,35", cost=cost) for cost in ("length", "danger"))
    assert [10, 20] in short.points.tolist() and [31, 20] in safe.points.tolist()
    assert safe.mean_clearance_m > short.mean_clearance_m


def test_clearance_past_what_is_enough_is_not_worth_a_detour():
    assert two_gates().route("10,5", "10,35", cost="danger", clearance_m=0.5).distance_m == 30


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(0, 2**32))
def test_no_path_keeps_more_clearance_than_the_safest(seed):
    random = np.random.default_rng(seed)
    passable = random.random((30, 30)) > 0.03
    ends, room = random.permutation(np.argwhere(passable))[:2], clearance(passable)

    def joined(least):
        start, end = ndimage.label(room >= least)[0][tuple(ends.T)]
        return start == end > 0

    walk = Grid(passable).route(*ends[:, ::-1], cost="danger")
    assert walk.clearance_m == max(filter(joined, np.unique(room)))


def test_a_raster_blocks_the_cliff_and_the_walk_opens_as_a_course(land):
    raster, ends = land.raster(cliff), [land.at(2000, 1500), land.at(2000, 2500)]
    walk = Grid.load(raster, around=ends).route(*ends)
    assert walk.points[:, 1].max() > land.at(2490, 0)[1] and walk.ascent_m == pytest.approx(100, abs=3)
    assert apart_m(*walk.points[-1], *ends[1]) < 15
    scramble = Grid.load(raster, around=ends, max_slope_deg=75).route(*ends, cost="length")
    assert scramble.distance_m == pytest.approx(1000, abs=20)
    walk.save(land.folder / "walk.gpx")
    assert Course.load(land.folder / "walk.gpx").distance_m == pytest.approx(walk.distance_m, rel=0.08)


def test_the_time_to_an_aid_post_is_toblers_uphill_and_down(land):
    posts, below, above = [land.at(2000, 2000)], land.at(2000, 1000), land.at(2000, 3000)
    grid = Grid.load(land.raster(lambda east_m, north_m: 500 + 0.1 * north_m), around=[*posts, below])
    reach = grid.reach(posts)
    for start, grade_frac in ((below, 0.1), (above, -0.1)):
        walk = reach.route(start)
        assert walk.time_s == pytest.approx(1000 * math.exp(3.5 * abs(grade_frac + 0.05)), rel=0.01)
        assert reach.time_s[tuple(walk.cells[0])] == pytest.approx(walk.time_s)


def test_the_wavefront_leads_to_the_nearest_post_and_knows_what_is_cut_off():
    reach = Grid([[True] * 7 + [False, True, True, True]]).reach(["0,0", "6,0"])
    assert reach.time_s[0, :7] * LEVEL_MPS == pytest.approx([0, 1, 2, 3, 2, 1, 0])
    assert reach.route("4,0").name.endswith("aid post at 6,0") and reach.cut_off_frac == 0.3
    with pytest.raises(NoAnswerError):
        reach.route("9,0")


def test_route_draws_and_answers_on_each_kind_of_grid(peloton_command, land):
    (land.folder / "yard.map").write_text(YARD)
    code, out, _ = peloton_command("route yard.map --from 0,0 --via 3,2 --to 3,0 --safest -o yard.png --json")
    assert (code, json.loads(out)["distance_m"], json.loads(out)["ascent_m"]) == (0, 9, None)
    post, edge = ("{:.6f},{:.6f}".format(*land.at(2000, north_m)) for north_m in (1500, 2010))
    code, out, err = peloton_command(f"route {land.raster(cliff)} --aid {post} --from {edge} -o aid.png")
    assert code == 0 and "to an aid post within" in out and "steeper than 35°" in err
    assert all(np.asarray(Image.open(land.folder / name)).std() > 20 for name in ("yard.png", "aid.png"))


@pytest.mark.parametrize(
    ("options", "code", "complaint"),
    [
        ("--from 1,0 --to 3,0", 2, "on an obstacle; the nearest open cell is 0,0"),
        ("--from 0,0 --to 0,3", 2, "runs from 0,0 at the top left to 3,2"),
        ("--from 0.5,0 --to 3,0", 2, "whole cells"),
        ("--from 0,0", 2, "--to PLACE"),
        ("--from 0,0 --to 3,0 --mode car", 2, "on foot"),
        ("--from 0,0 --to 3,0 --max-slope 20", 2, "needs a raster"),
        ("--from 0,0 --to 3,0 --cell 0", 2, "size of a cell"),
        ("--from 0,0 --to 3,0 -o way.gpx", 2, "place on Earth"),
        ("--aid 0,0 --to 3,0", 2, "only with --from"),
        ("--from 0,0 --to 3,2", 1, "no way from 0,0 to 3,2"),
    ],
)
def test_route_says_what_is_wrong(peloton_command, tmp_path, options, code, complaint):
    (tmp_path / "yard.map").write_text(YARD if code == 2 else YARD.replace("....", "..@."))
    result = peloton_command(f"route yard.map {options}")
    assert result[0] == code and complaint in result[2]
