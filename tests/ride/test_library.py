import gzip
import io
import zipfile

import pytest

from peloton import InputError
from peloton.ride.library import copy_into, find_rides, recent


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


@pytest.fixture
def device(tmp_path, steady):
    def csv(days_later=0, without=()):
        frame = steady.assign(time_s=steady["time_s"] + 86_400 * days_later)
        return frame.drop(columns=list(without)).to_csv(index=False).encode()

    run = '<gpx><trk><type>running</type><trkseg><trkpt lat="45" lon="3"/></trkseg></trk></gpx>'
    inner = zipped({"2.csv.gz": gzip.compress(csv(100)), "__MACOSX/._2.csv": "x"})
    files = {
        "a-phone.csv": csv(without=["power_w"]),
        "b-HEAD UNIT.CSV": csv(),
        "broken.fit": b"not what it says",
        "export.zip": zipped(
            {"bikes.csv": "name,weight\nred,8", "all/part.zip": inner, "run.gpx": run, "3.csv": csv(101)}
        ),
        "photo.jpg": b"\xff\xd8",
    }
    (tmp_path / "device/Activities").mkdir(parents=True)
    for name, content in files.items():
        (tmp_path / "device/Activities" / name).write_bytes(content)
    return tmp_path / "device"


def test_a_device_gives_each_ride_once_and_says_what_it_could_not_read(device):
    library = find_rides([device])
    assert [entry.file.name for entry in library.entries] == ["b-HEAD UNIT.CSV", "2.csv.gz", "3.csv"]
    assert [file.name for file, _ in library.duplicates] == ["a-phone.csv"]
    assert len(library.unreadable) == 1 and "broken.fit: is not a FIT file" in library.unreadable[0]
    assert len(library.others) == 2
    assert [entry.load().elapsed_s for entry in recent(library.entries, 8)] == [599, 599]


def test_a_route_on_the_device_is_no_ride(tmp_path):
    point = "<Trackpoint><Time>2024-07-13T14:05:09Z</Time><DistanceMeters>0</DistanceMeters></Trackpoint>"
    route = f"<Courses><Course><Track>{point}</Track></Course></Courses>"
    (tmp_path / "route.tcx").write_text(f"<TrainingCenterDatabase>{route}</TrainingCenterDatabase>")
    library = find_rides([tmp_path])
    assert not library.entries and "a route to follow" in library.others[0]


def test_importing_twice_copies_nothing_more(device, tmp_path):
    entries = find_rides([device]).entries
    (tmp_path / "rides").mkdir()
    (tmp_path / "rides/2025-06-01-0900.csv").write_text("my notes")
    assert copy_into(tmp_path / "rides", entries)[0].name == "2025-06-01-0900-2.csv"
    assert copy_into(tmp_path / "rides", entries) == []
    assert (tmp_path / "rides/2025-06-01-0900.csv").read_text() == "my notes"


def test_zips_that_swell_or_nest_without_bound_are_refused(tmp_path):
    blank = gzip.compress(bytes(30_000_000), 1)
    (tmp_path / "swollen.zip").write_bytes(zipped({f"{number}.fit.gz": blank for number in range(300)}))
    with pytest.raises(InputError, match="unpacks to over 100 times"):
        find_rides([tmp_path / "swollen.zip"])
    content = b""
    for _ in range(6):
        content = zipped({"deeper.zip": content})
    (tmp_path / "deep.zip").write_bytes(content)
    assert "over 3 zips deep" in find_rides([tmp_path / "deep.zip"]).unreadable[0]


def test_a_ride_with_no_date_or_a_future_one_is_not_recent(tmp_path, steady, peloton_command):
    (tmp_path / "rides").mkdir()
    steady.to_csv(tmp_path / "rides/dated.csv", index=False)
    steady.assign(time_s=steady.index, power_w=400).to_csv(tmp_path / "rides/undated.csv", index=False)
    steady.assign(time_s=steady["time_s"] + 2e9).to_csv(tmp_path / "rides/future.csv", index=False)
    undated, dated, _ = entries = find_rides([tmp_path / "rides"]).entries
    assert (recent(entries, 8), recent([undated], 8)) == ([dated], [undated])
    assert "fitted 1 of the rides, and left out 2 with no" in peloton_command("ride fit rides --mass 80")[2]
    assert "fitted 2 of" in peloton_command("ride fit rides rides/undated.csv --mass 80")[2]
