"""The from-to table, and the tree that links marshal posts."""

import itertools
import json

import numpy as np
import pandas as pd
import pytest
from scipy.sparse.csgraph import minimum_spanning_tree

from peloton import InputError, NoAnswerError, RoadMap, from_to, marshals

TOWNS = {"Alba": (0, 0), "Brie": (1500, 0), "Caën": (1500, 1500)}


@pytest.fixture
def streets(land):
    """Blocks of 500 m, of which the second street up is one-way."""
    lines = range(0, 2000, 500)
    across = [([(x, y) for x in lines], {"oneway": "yes"} if y == 500 else {}) for y in lines]
    up = [([(x, y) for y in lines], {"highway": "residential"}) for x in lines]
    return land.map(
        *across, *up, places=[(at, {"place": "village", "name": name}) for name, at in TOWNS.items()]
    )


@pytest.mark.parametrize(("mode", "cost"), [("car", "time"), ("bike", "length"), ("car+foot", "time")])
def test_each_cell_of_the_table_is_what_route_gives(land, streets, mode, cost):
    roadmap = RoadMap.load(streets)
    for point in ((250, 0), (1250, 1500), (1500, 1250)):
        roadmap.close(land.at(*point))
    roadmap.slow(land.at(750, 1000), 3)
    points = [(100, 0), (400, 0), (600, 500), (900, 500), (500, 500), (500, 500), (1000, 1100), (1500, 1500)]
    places = [land.at(*point) for point in points]

    def routed(start, end):
        try:
            journey = roadmap.route(start, end, mode=mode, cost=cost)
        except NoAnswerError:
            return np.nan, np.nan
        return journey.distance_m, journey.time_s

    table = from_to(roadmap, places, mode=mode, cost=cost)
    expected = pd.DataFrame(
        itertools.starmap(routed, itertools.product(places, places)), columns=table.columns[2:]
    )
    columns = ["distance_m"] if cost == "length" else ["distance_m", "time_s"]  # as long ways differ in time
    np.testing.assert_allclose(table[columns], expected[columns], atol=1e-3)
    assert table["time_s"].isna().sum() == 14


def test_the_links_are_the_minimum_spanning_tree_of_the_road_distances(land, streets):
    roadmap, random = RoadMap.load(streets), np.random.default_rng(1)
    for _ in range(5):
        posts = [land.at(500 * random.integers(4), random.uniform(0, 1500)) for _ in range(7)]
        apart_m = from_to(roadmap, posts, mode="foot", cost="length")["distance_m"].to_numpy().reshape(7, 7)
        tree = marshals(roadmap, posts)
        assert tree.links["distance_m"].sum() == pytest.approx(minimum_spanning_tree(apart_m).sum(), abs=0.1)
        assert len(tree.links) == 6 and tree.road_m <= tree.links["distance_m"].sum() + 0.01


def test_road_that_links_share_counts_once(land):
    ends = [(-1000, 0), (1200, 0), (0, 500)]
    roadmap = RoadMap.load(land.map(*(([(0, 0), end], {}) for end in ends)))
    tree = marshals(roadmap, [land.at(*end) for end in (*ends, ends[0])])
    assert (tree.road_m, tree.links["distance_m"].sum()) == pytest.approx((2700, 3200), abs=1)


def test_lists_of_places_read_alike_however_they_were_saved(land, streets):
    rows = [(name, *land.at(*point)) for name, point in TOWNS.items()]
    files = {
        "plain.csv": "name,lat,lon\n" + "".join("{},{:.7f},{:.7f}\n".format(*row) for row in rows),
        "euro.csv": "Posts\n\nName;Latitude;Longitude\n"
        + "".join("{};{:.7f};{:.7f}\n".format(*row) for row in rows).replace(".", ","),
        "names.csv": "Place\nAlba\n\nBrie\nCaën\n",
        "points.gpx": "<gpx>{}</gpx>".format(
            "".join('<wpt lat="{1}" lon="{2}"><name>{0}</name></wpt>'.format(*row) for row in rows)
        ),
    }
    roadmap = RoadMap.load(streets)
    for name, text in files.items():
        (land.folder / name).write_text(text, "cp1252" if name == "euro.csv" else "utf-8")
        pd.testing.assert_frame_equal(from_to(roadmap, land.folder / name), from_to(roadmap, list(TOWNS)))
    (land.folder / "half.csv").write_text("name,lat,lon\nAlba,45.0,\n")
    with pytest.raises(InputError, match="line 2: needs a place, or both lat and lon"):
        from_to(roadmap, land.folder / "half.csv")


def test_the_commands_print_draw_and_name_a_post_that_is_cut_off(peloton_command, land, streets):
    code, out, _ = peloton_command(f"from-to {streets} --place Alba --place brie -o t.csv -o t.png")
    assert code == 0 and "1.5" in out
    assert pd.read_csv("t.csv")["distance_m"].round().tolist() == [0, 1500, 1500, 0]
    posts = "--post Alba --post Brie --post Caen"
    code, out, _ = peloton_command(f"marshals {streets} {posts} -o tree.png --json")
    assert code == 0 and json.loads(out)["road_m"] == pytest.approx(3000, abs=1)
    assert all((land.folder / name).stat().st_size > 10_000 for name in ("t.png", "tree.png"))
    closures = " ".join("--close {:.6f},{:.6f}".format(*land.at(*at)) for at in ((250, 0), (0, 250)))
    code, _, err = peloton_command(f"marshals {streets} {posts} {closures}")
    assert code == 1 and "no open road links Alba" in err
    assert peloton_command(f"from-to {streets} --place Alba")[0] == 2


@pytest.mark.parametrize(
    ("text", "wrong", "complaint"),
    [
        ("name,X,Y,beds\nAlba,{1},{0},9\n", (4_712_000, 379_000), "in degrees"),
        ('Name,Coordinates,beds\nAlba,"{0},{1}",9\n', ("north", "east"), "no position"),
    ],
)
def test_a_position_in_other_columns_comes_before_the_label(land, streets, tmp_path, text, wrong, complaint):
    roadmap, file = RoadMap.load(streets), tmp_path / "hotels.csv"
    file.write_text(text.format(*land.at(1000, 0)))
    table = from_to(roadmap, file, ["Brie"])
    assert table["distance_m"][0] == pytest.approx(500, abs=3)
    assert "ignored the column 'beds'" in table.attrs["notes"][0]
    file.write_text(text.format(*wrong))
    with pytest.raises(InputError, match=f"line 2: .*{complaint}"):
        from_to(roadmap, file)


def test_the_commands_note_a_place_far_from_the_road_and_times_without_heights(
    peloton_command, land, streets
):
    far = "{},{}".format(*land.at(-400, 0))
    notes = peloton_command(f"from-to {streets.name} --place Alba --place {far} --mode bike")[2]
    assert "m from the road" in notes and "level roads" in notes and "Alba" not in notes
    assert "m from the road" in peloton_command(f"marshals {streets.name} --post Alba --post {far}")[2]
