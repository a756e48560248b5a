import zipfile
from datetime import datetime

import pytest

from peloton.base.errors import InputError
from peloton.formats.transport.gtfs import read_gtfs
from peloton.formats.transport.shuttles import read_shuttles

TIMES = "trip_id,arrival_time,departure_time,stop_id,stop_sequence\n"
FEED = {
    "stops": "stop_id,stop_name,stop_lat,stop_lon\nA,Église,45,3\nB,Market,45.01,3\nC,Lake,45.04,3\n",
    "routes": "route_id,route_short_name,route_type\nr,7,704\n",
    "trips": "route_id,service_id,trip_id\nr,week,t\n",
    "stop_times": TIMES + "t,12:20:00,12:20:00,C,10\nt,12:00:00,12:00:00,A,1\nt,,,B,2\n",
    "calendar": "service_id,monday,tuesday,wednesday,thursday,friday,saturday,sunday,start_date,end_date\n"
    "week,1,1,1,1,1,0,0,20250101,99991231\n",
}


@pytest.fixture
def read(tmp_path):
    def read(start="2025-07-09T12:00", saved=str.encode, folder="", **tables):  # a Wednesday
        with zipfile.ZipFile(tmp_path / "feed.zip", "w") as archive:
            for name, text in (FEED | tables).items():
                if text is not None:
                    archive.writestr(f"{folder}{name}.txt", saved(text))
        return read_gtfs(tmp_path / "feed.zip", datetime.fromisoformat(start), -3600, 7200)

    return read


def test_blank_times_are_filled_by_distance(read):
    service = read()
    assert service.calls["arrive_s"].tolist() == [0, 300, 1200]
    assert service.trips[["line", "mode"]].to_numpy().tolist() == [["7", "bus"]]
    measured = TIMES[:-1] + ",shape_dist_traveled\nt,12:00:00,,A,1,0\nt,,,B,2,6\nt,,12:20:00,C,3,8\n"
    assert read(stop_times=measured).calls["depart_s"].tolist() == [0, 900, 1200]


@pytest.mark.parametrize(("day", "trips"), [("07-09", 1), ("07-12", 0), ("07-14", 0), ("07-13", 1)])
def test_the_calendar_and_its_exceptions_say_what_runs(read, day, trips):
    exceptions = "service_id,date,exception_type\nweek,20250714,2\nweek,20250713,1\n"
    service = read(f"2025-{day}T12:00", calendar_dates=exceptions)
    assert len(service.trips) == trips
    assert ("nothing runs" in "".join(service.notes)) == (not trips)


@pytest.mark.parametrize("arrival", ["24:10:00", "00:10:00"])
def test_fridays_night_bus_runs_into_saturday(read, arrival):
    night = TIMES + f"t,23:50:00,23:50:00,A,1\nt,{arrival},{arrival},C,2\n"
    assert read("2025-07-12T00:30", stop_times=night).calls["arrive_s"].tolist() == [-2400, -1200]
    assert read("2025-07-14T00:30", stop_times=night).calls.empty


def test_frequencies_repeat_a_trip_until_just_before_their_end(read):
    service = read(frequencies="trip_id,start_time,end_time,headway_secs\nt,12:30:00,13:00:00,600\n")
    assert service.calls.groupby("trip")["depart_s"].agg(["min", "max"]).to_numpy().tolist() == [
        [start_s, start_s + 1200] for start_s in (1800, 2400, 3000)
    ]


@pytest.mark.parametrize(
    "how",
    [
        {"saved": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")},
        {"saved": lambda text: text.encode("cp1252")},
        {"saved": lambda text: text.replace(",", ", ").replace("\n", "\n\n").encode()},
        {"folder": "town/", "frequencies": ""},
    ],
)
def test_a_feed_reads_alike_however_it_is_saved(read, how):
    assert read(**how).calls.equals(read().calls) and read(**how).stops["name"][0] == "Église"


def test_shapes_are_put_in_order_and_broken_ones_cost_only_a_note(read):
    trips = "route_id,service_id,trip_id,shape_id\nr,week,t,s\n"
    shapes = "shape_id,shape_pt_lat,shape_pt_lon,shape_pt_sequence\ns,45.04,3,10\nx,1,1,5\ns,45,3,9\n"
    service = read(trips=trips, shapes=shapes)
    assert service.shapes[service.trips["shape"][0]].tolist() == [[45, 3], [45.04, 3]]
    broken = read(trips=trips, shapes=shapes.replace("45.04", "north"))
    assert not broken.shapes and "shapes.txt, row 2" in broken.notes[0] and len(broken.trips) == 1
    assert not read(trips=trips).shapes


def test_an_unsound_trip_is_left_out_with_a_note(read):
    service = read(
        trips=FEED["trips"] + "r,week,back\nr,week,lost\n",
        stop_times=FEED["stop_times"] + "back,12:30:00,,A,1\nback,12:10:00,,B,2\nlost,12:00:00,,X,1\n",
    )
    assert len(service.trips) == 1
    assert "not in stops.txt: lost" in service.notes[0] and "back in time: back" in service.notes[1]


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ({"stops": None}, "has no stops.txt"),
        ({"calendar": None}, "neither calendar.txt"),
        ({"stops": FEED["stops"].replace(",", ";")}, "stops.txt: has no column stop_id"),
        ({"stops": FEED["stops"].replace("45.01", "145")}, "stops.txt, row 3: latitude 145"),
        ({"stops": FEED["stops"].replace("B,", "A,")}, "'A' is used twice"),
        (
            {"stop_times": FEED["stop_times"].replace("12:20:00", "noon")},
            "row 2: arrival_time must be a time",
        ),
        ({"stop_times": TIMES}, "has no times"),
        ({"trips": FEED["trips"].replace("r,", "x,")}, "not in routes.txt"),
        (
            {"frequencies": "trip_id,start_time,end_time,headway_secs\nt,12:00:00,13:00:00,0\n"},
            "headway_secs",
        ),
    ],
)
def test_a_broken_feed_is_refused_by_table_and_row(read, tables, message):
    with pytest.raises(InputError, match=message):
        read(**tables)


@pytest.mark.parametrize(
    "text",
    [
        "name,stops,first,last,every_min,people,goods\nRed,A > km 3,13:00,13:15,7.5,50,4\n",
        "Shuttles\n\nName;Stops;First;Last;Every (min);Seats;Goods\n"
        "Red;A -> km 3;1:00:00 PM;13h15;7,5;50;4\n;;\n",
    ],
)
def test_a_shuttle_file_reads_alike_however_it_is_saved(tmp_path, text):
    (tmp_path / "shuttles.csv").write_text(text)
    (red,), _ = read_shuttles(tmp_path / "shuttles.csv")
    assert (red.stops, red.departures_s, red.room) == (("A", "km 3"), (46_800, 47_250, 47_700), (50, 0, 4))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("A,13:00,,", "list 2 to"),
        ("A>B,lunch,,", "no time of day"),
        ("A>B,13:00,14:00,", "give both"),
        ("A>B,11:00,2:00,10", "is before"),
    ],
)
def test_a_wrong_shuttle_is_refused_by_its_line(tmp_path, row, message):
    (tmp_path / "shuttles.csv").write_text(f"stops,first,last,every_min\n{row}\n")
    with pytest.raises(InputError, match=f"line 2: .*{message}"):
        read_shuttles(tmp_path / "shuttles.csv")


def test_a_shuttle_with_room_for_nothing_is_refused_and_one_that_states_none_is_not(tmp_path):
    (tmp_path / "shuttles.csv").write_text("stops,first,people,mail\nA>B,13:00,,\nA>B,13:00,0,\n")
    with pytest.raises(InputError, match="line 3: has room for nothing"):
        read_shuttles(tmp_path / "shuttles.csv")


@pytest.mark.parametrize("word", ["NA", "N/A", "null", "None", "nan", "007"])
def test_an_id_is_text_however_it_is_spelled(read, word):
    service = read(
        stops=f"stop_id,stop_name,stop_lat,stop_lon\n{word},{word},45,3\nnil,Lake,45.04,3\n",
        routes=f"route_id,route_short_name,route_type\n{word},{word},3\n",
        trips=f"route_id,service_id,trip_id\n{word},{word},{word}\n",
        stop_times=TIMES + f"{word},12:00:00,,{word},1\n{word},12:20:00,,nil,2\n",
        calendar=FEED["calendar"].replace("week,", f"{word},"),
    )
    assert [service.stops["id"][0], service.stops["name"][0], service.trips["line"][0]] == [word] * 3
    assert (len(service.calls), service.notes) == (2, ())


def test_commas_at_the_ends_of_rows_are_harmless_but_a_cell_too_many_is_refused(read):
    header, rows = FEED["stops"].split("\n", 1)
    assert len(read(stops=f"{header}\n" + rows.replace("\n", ",\n")).stops) == 3
    with pytest.raises(InputError, match=r"stops\.txt, row 2: has more cells"):
        read(stops=f"{header}\nA,Line 1,2,45,3\n")


def test_rows_that_name_nothing_are_told(read):
    trips = FEED["trips"] + "r,Week,u\n"
    notes = read(trips=trips, stop_times=FEED["stop_times"] + "T,13:00:00,13:00:00,A,1\n").notes
    assert ["'Week'" in notes[0], "'T'" in notes[1]] == [True, True]
