from dataclasses import astuple

import pytest

from peloton import Ride
from peloton.ride import cache, library


@pytest.fixture
def season(tmp_path, steady, monkeypatch):
    """Three rides, of which one has a note, and an empty cache."""
    monkeypatch.setattr(cache, "FOLDER", tmp_path / "cache")
    (folder := tmp_path / "season").mkdir()
    for day in range(3):
        ride = steady.assign(time_s=steady["time_s"] + 86_400 * day)
        ride.loc[50, "power_w"] = 1500 * day
        ride.to_csv(folder / f"{day}.csv", index=False)
    return folder


@pytest.fixture
def reads(monkeypatch):
    """The name of each file that has been parsed."""
    names, read_log = [], library.read_log
    monkeypatch.setattr(library, "read_log", lambda file: names.append(file.name) or read_log(file))
    return names


def everything(folder):
    return [(astuple(each), each.load().samples().to_csv()) for each in library.find_rides([folder]).entries]


def test_a_season_is_parsed_once_and_is_the_same_the_second_time(season, reads):
    first = everything(season)
    reads.clear()
    assert everything(season) == first
    assert not reads
    assert first[2][1] == Ride.load(season / "2.csv").samples().to_csv()


def test_a_file_is_known_by_its_content_and_not_by_its_name(season, reads, steady):
    library.find_rides([season])
    reads.clear()
    (season / "1.csv").rename(season / "Tuesday.csv")
    steady.assign(power_w=300).to_csv(season / "0.csv", index=False)
    changed, renamed, _ = library.find_rides([season]).entries
    assert (changed.mean_power_w, renamed.name, reads) == (pytest.approx(300), "Tuesday", ["0.csv"])


def test_new_code_reads_every_file_again(season, reads, monkeypatch):
    library.find_rides([season])
    monkeypatch.setattr(cache, "_code_digest", lambda: b"newer")
    library.find_rides([season])
    assert len(reads) == 6


@pytest.mark.parametrize("kept_frac", [0, 0.5, 0.99])
def test_a_damaged_cache_mends_itself(season, reads, kept_frac):
    first = everything(season)
    for path in cache.FOLDER.iterdir():
        path.write_bytes(path.read_bytes()[: int(kept_frac * path.stat().st_size)])
    assert everything(season) == first
    reads.clear()
    assert everything(season) == first
    assert not reads


def test_rides_are_read_where_no_cache_can_be_written(season):
    cache.FOLDER.write_text("a file is in the way")
    assert len(everything(season)) == 3


def test_the_cache_keeps_to_its_size(season, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 25_000)
    monkeypatch.setattr(cache, "_TRIM_EVERY", 1)
    assert len(everything(season)) == 3
    sizes = [path.stat().st_size for path in cache.FOLDER.iterdir()]
    assert 0 < sum(sizes) <= 25_000
    assert len(sizes) < 6
