import bz2
import gzip

import osmium
import pytest

from peloton import InputError
from peloton.formats.geo.osm import osm_file, read_osm
from peloton.formats.geo.osm_buildings import read_premises


@pytest.fixture
def town(land):
    return land.map(
        ([(0, 0), (100, 0), (200, 0)], {"name": "Rue de l'Été"}),
        ([(200, 0), (200, 100)], {}),
        places=[((0, 50), {"place": "town", "name": "Aval"})],
        restrictions=[(1, (200, 0), 2, {"restriction": "no_left_turn"})],
    )


def content(path):
    extract = read_osm(path)
    ways = [(way.tags, way.lat_deg.tolist(), way.lon_deg.tolist()) for way in extract.ways]
    return ways, [rule.tags for rule in extract.restrictions], extract.landmarks


def as_pbf(path):
    with osmium.SimpleWriter(path.with_suffix(".pbf")) as writer:
        for thing in osmium.FileProcessor(path):
            writer.add(thing)
    return path.with_suffix(".pbf").read_bytes()


def ways_first(path):
    first, *lines, last = path.read_bytes().splitlines()
    return b"\n".join([first, *lines[-3:], *reversed(lines[:-3]), last])


@pytest.mark.parametrize(
    "spell",
    [
        as_pbf,
        lambda path: gzip.compress(as_pbf(path)),
        lambda path: gzip.compress(path.read_bytes()),
        lambda path: bz2.compress(path.read_bytes()),
        lambda path: path.read_text("utf-8").replace("\n", "\r\n").encode("utf-8-sig"),
        lambda path: path.read_bytes().replace(b' id="', b' id="-').replace(b'ref="', b'ref="-'),
        ways_first,
    ],
)
def test_every_spelling_reads_the_same_whatever_its_name(town, spell):
    other = town.with_name("map")
    other.write_bytes(spell(town))
    assert content(other) == content(town)
    assert [*map(len, content(town))] == [2, 1, 1]


def test_a_way_that_leaves_the_extract_keeps_its_known_part(town):
    town.write_bytes(town.read_bytes().replace(b'<nd ref="1"/>', b'<nd ref="99"/>'))
    assert [way.nodes.tolist() for way in read_osm(town).ways] == [[2, 3], [3, 4]]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: b"", "not an OpenStreetMap file"),
        (lambda path: b"<html>Please sign in</html>", "not an OpenStreetMap file"),
        (lambda path: path.read_bytes()[:-30], "cut off, damaged"),
        (lambda path: as_pbf(path)[:-30], "cut off, damaged"),
        (lambda path: gzip.compress(path.read_bytes())[:-30], "cut off or damaged"),
        (lambda path: path.read_bytes().replace(b'lat="45.0000000"', b'lat="north"'), "damaged"),
        (lambda path: path.read_bytes().replace(b"highway", b"waterway"), "holds no roads"),
    ],
)
def test_a_broken_map_is_refused_by_name(town, spoil, message):
    town.write_bytes(spoil(town))
    with pytest.raises(InputError, match=rf"town\.osm: .*{message}"):
        read_osm(town)


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, None])
def test_osmium_is_never_given_a_path_with_accents(town, tmp_path, pack):
    """On Windows it could not open one."""
    path = tmp_path / "Lòria.map"
    if pack:
        path.write_bytes(pack(town.read_bytes()))
    else:
        with osmium.SimpleWriter(str(tmp_path / "town.pbf")) as writer:
            for thing in osmium.FileProcessor(str(town)):
                writer.add(thing)
        (tmp_path / "town.pbf").rename(path)
    assert isinstance(osm_file(path), osmium.io.FileBuffer)
    extract = read_osm(path)
    assert (len(extract.ways), len(extract.landmarks), len(extract.restrictions)) == (2, 1, 1)
    assert len(read_premises(path)) == 0
