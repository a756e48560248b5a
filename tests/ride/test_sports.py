"""Only cycling counts as a ride, in whatever file it comes."""

import struct
from datetime import UTC, datetime

import pytest

from peloton import Course, InputError, Ride, fit_rider, replay
from peloton.formats.tracks.sports import is_other_sport, is_unaided
from peloton.ride.library import find_rides

START_S = int(datetime(2024, 6, 1, 9, tzinfo=UTC).timestamp())
LEGS = {"swimming": (1, 0), "transition": (2, 0), "cycling": (9, 200), "running": (4, 330)}  # m/s and W
LEG_S = 300
TRIATHLON = ("swimming", "transition", "cycling", "transition", "running")


def legs(sports, start_s=START_S):
    """Each sport with its rows of time, latitude, distance and power."""
    at_m = 0
    for number, sport in enumerate(sports):
        speed_mps, power_w = LEGS[sport]
        places_m = range(at_m, at_m := at_m + speed_mps * LEG_S, speed_mps)
        first_s = start_s + number * LEG_S
        yield sport, [(first_s + at, 45 + m / 111_195, m, power_w) for at, m in enumerate(places_m)]


def fit(sports, told_by="session", start_s=START_S):
    def message(number, *fields):
        types = {"I": 0x86, "i": 0x85, "H": 0x84, "B": 0}
        layout = b"".join(bytes([key, struct.calcsize(form), types[form]]) for key, form, _ in fields)
        values = b"".join(struct.pack("<" + form, value) for _, form, value in fields)
        return struct.pack("<BBBHB", 0x40, 0, 0, number, len(fields)) + layout + b"\0" + values

    body, closing = message(0, (0, "B", 4)), b""
    for sport, rows in legs(sports, start_s - 631_065_600):
        code = {"running": 1, "cycling": 2, "transition": 3, "swimming": 5}[sport]
        span = (2, "I", rows[0][0]), (7, "I", 1000 * LEG_S)
        body += message(12, (0, "B", code)) * (told_by == "sport")
        for time_s, lat_deg, at_m, power_w in rows:
            place = (0, "i", round(lat_deg * 2**31 / 180)), (1, "i", 2**25), (2, "H", 3000)
            body += message(20, (253, "I", time_s), *place, (5, "I", 100 * at_m), (7, "H", power_w))
        body += message(19, *span, (25, "B", code)) * (told_by == "lap")
        closing += message(18, *span, (5, "B", code)) * (told_by == "session")
    return struct.pack("<BBHI4s", 12, 16, 100, len(body + closing), b".FIT") + body + closing + b"\0\0"


def iso(time_s):
    return datetime.fromtimestamp(time_s, UTC).isoformat()


def tcx(sports):
    text = ""
    for sport, rows in legs(sports):
        points = "".join(
            f"<Trackpoint><Time>{iso(time_s)}</Time><Position><LatitudeDegrees>{lat_deg}</LatitudeDegrees>"
            "<LongitudeDegrees>3</LongitudeDegrees></Position><AltitudeMeters>100</AltitudeMeters>"
            f"<DistanceMeters>{at_m}</DistanceMeters><Watts>{power_w}</Watts></Trackpoint>"
            for time_s, lat_deg, at_m, power_w in rows
        )
        word = {"cycling": "Biking", "running": "Running"}.get(sport, "Other")
        activity = f'<Activity Sport="{word}"><Lap><Track>{points}</Track></Lap></Activity>'
        text += f"<Transition><Track>{points}</Track></Transition>" if sport == "transition" else activity
    return f"<TrainingCenterDatabase><Activities>{text}</Activities></TrainingCenterDatabase>".encode()


def csv(sports):
    lines = [
        f"{sport},{time_s},{lat_deg},3,100,{at_m},{power_w}\n"
        for sport, rows in legs(sports)
        for time_s, lat_deg, at_m, power_w in rows
    ]
    return ("sport,time_s,lat,lon,height_m,distance_m,power\n" + "".join(lines)).encode()


def gpx(sports):
    text = ""
    for sport, rows in legs(sports):
        points = "".join(
            f'<trkpt lat="{lat_deg}" lon="3"><time>{iso(time_s)}</time><power>{power_w}</power></trkpt>'
            for time_s, lat_deg, _, power_w in rows
        )
        text += f"<trk><type>{sport}</type><trkseg>{points}</trkseg></trk>"
    return f"<gpx>{text}</gpx>".encode()


WRITERS = {
    "tracks.gpx": gpx,
    "sessions.fit": fit,
    "laps.fit": lambda sports: fit(sports, "lap"),
    "announced.fit": lambda sports: fit(sports, "sport"),
    "activities.tcx": tcx,
    "column.csv": csv,
}


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("sports", [TRIATHLON, ("cycling", "running"), ("cycling", "running", "cycling")])
def test_a_multisport_file_is_its_cycling(tmp_path, name, sports):
    (tmp_path / name).write_bytes(WRITERS[name](sports))
    ride = Ride.load(tmp_path / name)
    assert ride.distance_m == pytest.approx(2700 * sports.count("cycling"), rel=0.005)
    assert ride.mean_power_w == pytest.approx(200)
    assert ride.started.timestamp() == START_S + LEG_S * sports.index("cycling")
    assert "left out" in ride.notes[0] and "running" in ride.notes[0]
    assert len(find_rides([tmp_path]).entries) == 1


def test_the_course_of_a_triathlon_is_its_cycling(tmp_path):
    (tmp_path / "race.fit").write_bytes(fit(TRIATHLON))
    assert Course.load(tmp_path / "race.fit").distance_m == pytest.approx(2700, rel=0.01)


@pytest.mark.parametrize("name", ["sessions.fit", "announced.fit", "activities.tcx", "column.csv"])
def test_a_run_is_neither_fitted_nor_replayed_however_it_is_named(tmp_path, name, athlete, peloton_command):
    (tmp_path / name).write_bytes(WRITERS[name](["running"]))
    (tmp_path / "ride.fit").write_bytes(fit(["cycling"], start_s=START_S + 7200))
    run, ride = Ride.load(tmp_path / name), Ride.load(tmp_path / "ride.fit")
    with pytest.raises(InputError, match="is running, not cycling"):
        fit_rider([run], total_mass_kg=80)
    with pytest.raises(InputError, match="is running, not cycling"):
        replay(run, athlete)
    both, alone = (fit_rider(rides, total_mass_kg=80) for rides in ([run, ride], [ride]))
    assert both.athlete == alone.athlete and "is running" in both.warnings[0]
    assert [entry.file.name for entry in find_rides([tmp_path / name, tmp_path / "ride.fit"]).entries] == [
        "ride.fit"
    ]
    assert peloton_command(f"ride fit {name} --mass 80")[0] == 2
    assert "not cycling" in peloton_command(f"ride info {name}")[2]


def test_words_for_sports():
    rides = ["", "other", "generic", "brunch ride", "snow biking", "narrow lanes", "fitness equipment spin"]
    others = ["trail running", "nordic ski", "fitness equipment indoor rowing", "motorcycling", "driving"]
    assert not any(map(is_other_sport, rides)) and all(map(is_other_sport, others))
    assert is_unaided("cycling mountain") and not any(
        map(is_unaided, ["e biking", "ebikeride", "virtualride"])
    )


def test_a_bike_computer_whose_weeks_have_rolled_over_is_dated_right(tmp_path):
    (tmp_path / "old.fit").write_bytes(fit(["cycling"], start_s=START_S - 1024 * 7 * 86_400))
    assert Ride.load(tmp_path / "old.fit").started.timestamp() == START_S
