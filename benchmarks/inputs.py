"""The inputs of `commands.py`: real tracks, maps and timetables from a data folder, and made-up rides.

`FILES` says where the real ones lie in that folder. They are two stages of the 2023 Tour de France, extracts
of OpenStreetMap and SRTM for Andorra with a loop on its roads, and the sample feeds of r5r for Porto Alegre.
Its folder `results` has real results, a table of their races, and the starters of the 2024 Tour.
"""

import shutil
import struct
from pathlib import Path

import numpy as np
import pandas as pd
import pynmea2

import peloton
from peloton.base.geometry import along_m

FILES = {
    "stage.geojson.gz": "races/stages/tdf-2023-18.geojson.gz",
    "hills.geojson.gz": "races/stages/tdf-2023-12.geojson.gz",
    "andorra.osm.pbf": "roads/andorra/andorra-2025.osm.pbf",
    "old.osm.pbf": "roads/andorra/andorra-2013.osm.pbf",
    "andorra.tif": "roads/andorra/andorra_srtm3.tif",
    "loop.gpx": "roads/andorra/race_loop.gpx",
    "buses.zip": "roads/porto_alegre/poa_eptc.zip",
    "trains.zip": "roads/porto_alegre/poa_trensurb.zip",
}
TOWNS = "Andorra la Vella > Encamp > Canillo > Ordino > La Massana > Andorra la Vella"
CLOSED = "42.545057,1.515299"  # the main street of La Massana, which both courses ride
CAR_MPS = 12

FIELDS = [  # number, FIT type and layout of what a head unit with every sensor records
    *[
        (253, 0x86, "<u4"),
        (0, 0x85, "<i4"),
        (1, 0x85, "<i4"),
        (5, 0x86, "<u4"),
        (2, 0x84, "<u2"),
        (7, 0x84, "<u2"),
    ],
    *[
        (29, 0x86, "<u4"),
        (6, 0x84, "<u2"),
        *((number, 2, "u1") for number in (3, 4, 13, 30, 43, 44, 45, 46, 53)),
    ],
]


def write_fit(path, hours, day=0):
    """Write a sample a second on a rolling ring road, each followed by a message of heart beats."""
    second = np.arange(3600 * hours)
    at_m, semicircles = 8.0 * second, 2**31 / 180
    rows = np.zeros(
        len(second), [("head", "u1"), *((f"f{n}", kind) for n, _, kind in FIELDS), ("beats", "u1", 11)]
    )
    rows["f253"], rows["f5"], rows["f6"], rows["f3"] = (
        1_100_000_000 + 86_400 * day + second,
        100 * at_m,
        8000,
        150,
    )
    rows["f0"] = semicircles * (45 + np.sin(at_m / 11_120) / 10)
    rows["f1"] = semicircles * (3 + np.cos(at_m / 11_120) / 7.07)
    rows["f2"] = 5 * (800 + 80 * np.sin(at_m / 1500))
    rows["f7"] = np.random.default_rng(day).normal(200 + 80 * np.cos(at_m / 1500), 20).clip(0)
    rows["beats"][:, 0] = 1
    body = struct.pack("<BBBHB", 0x40, 0, 0, 20, len(FIELDS))
    body += b"".join(bytes([number, np.dtype(kind).itemsize, code]) for number, code, kind in FIELDS)
    body += struct.pack("<BBBHB", 0x41, 0, 0, 78, 1) + bytes([0, 10, 0x84]) + rows.tobytes()
    path.write_bytes(struct.pack("<BBHI4s", 12, 16, 100, len(body), b".FIT") + body + b"\0\0")


def write_drive(path, points):
    """Write a car's drive along some points as NMEA, with a fix a second."""
    reached_m = along_m(*points.T)
    at_m, lines = np.arange(0, reached_m[-1], CAR_MPS), []
    for second, place in enumerate(
        zip(*(np.interp(at_m, reached_m, axis) for axis in points.T), strict=True)
    ):
        lat, lon = (f"{int(deg):02}{deg % 1 * 60:08.5f}" for deg in place)
        clock = f"12{second // 60:02}{second % 60:02}.00"
        lines.append(
            str(pynmea2.RMC("GP", "RMC", (clock, "A", lat, "N", f"0{lon}", "E", "", "", "010625", "", "")))
        )
    path.write_text("\n".join(lines))


def prepare(data):
    """Put every input into the current folder, unless an earlier run has."""
    made_by, recipe = Path("made-by.py"), Path(__file__).read_bytes()
    if made_by.exists() and made_by.read_bytes() == recipe:
        return
    for name, source in FILES.items():
        shutil.copyfile(data / source, name)
    heights = "".join(f"{100 * at},{300 + 150 * np.sin(at / 40):.1f}\n" for at in range(701))
    Path("profile.csv").write_text("distance_m,height_m\n" + heights)
    Path("town.csv").write_text(
        "lat,lon,ele_m\n" + "".join(f"{-30.03 - n / 2000},-51.225,10\n" for n in range(100))
    )

    results = pd.read_csv(data / "results/results.csv.gz").merge(pd.read_csv(data / "results/races.csv"))
    results = results.query("date < '2024-06-29'").sort_values("date", kind="stable")
    for rows in (2000, 200_000):
        results.tail(rows).to_csv(f"{rows}-results.csv", index=False)
    pd.read_csv(data / "results/tour-2024-ratings.csv")[["name", "team"]].to_csv("starters.csv", index=False)

    for hours in (1, 12):
        write_fit(Path(f"{hours}h.fit"), hours)
    for folder, days in (("week", 5), ("season", 300)):
        Path(folder).mkdir(exist_ok=True)
        for day in range(days):
            write_fit(Path(folder, f"{day:03}.fit"), 1, day)
    peloton.Athlete(total_mass_kg=80, cp_w=260, w_prime_j=18_000, peak_w=950, cda_m2=0.3).save("me.toml")

    roadmap = peloton.RoadMap.load("andorra.osm.pbf", dem="andorra.tif")
    peloton.Course.load(TOWNS, roadmap=roadmap).save("short.course")
    loop = peloton.Course.load("loop.gpx", roadmap=roadmap)
    loop.save("loop.course")
    samples = loop.samples()
    for count in (10, 100):
        places = samples.iloc[np.linspace(0, len(samples), count, endpoint=False).astype(int)]
        places[["lat", "lon"]].rename_axis("name").to_csv(f"{count}-places.csv")
    for town in ("Escaldes", "Soldeu"):
        write_drive(Path(f"{town}.nmea"), roadmap.route("Andorra la Vella", town, mode="car").points)
    made_by.write_bytes(recipe)
