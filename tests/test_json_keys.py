"""The JSON keys that a release offered are in `json_keys.txt`. Run this file to add what is new to it."""

import json
import os
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from serial.tools.list_ports_common import ListPortInfo

SNAPSHOT = Path(__file__).with_name("json_keys.txt")
FEW = "--riders 16 --runs 2"
ON_THE_MAP = f"stage.course --map town.osm {FEW}"
COMMANDS = {
    "course build": "'Aval > Amont' --map town.osm --dem ground.tif -o stage.course",
    "course info": "classic",
    "course export": "stage.course -o stage.gpx",
    "course plot": "stage.course -o stage.svg",
    "course recon": "classic --wind 9@270",
    "course check": "classic",
    "course list": "",
    "field": "--riders 8",
    "rate": "season --field season",
    "speed": "--power 250",
    "race": "stage.course --riders 16",
    "race --standings": "gc.csv stage.course --riders 16",
    "batch --standings": f"gc.csv stage.course --points game.csv --head-to-head '1 v 2' {FEW}",
    "attack --goal": f"time stage.course --standings gc.csv --rider 1 --at-km 2 {FEW}",
    "batch": f"mountain --last-km 5 {FEW}",
    "compare": f"stage.course stage.gpx --rider 1 {FEW}",
    "sweep": f"stage.course --vary wind_mps=0,4 --rider 1 {FEW}",
    "attack": f"stage.course --rider 1 --at-km 2 {FEW}",
    "tour": "tour.toml --riders 16",
    "tour --runs": "2 tour.toml --riders 16",
    "ride info": "ride.csv",
    "ride plot": "ride.csv -o ride.svg",
    "ride import": "device -o rides",
    "ride fit": "ride.csv --mass 80 -o me.toml",
    "ride replay": "ride.csv --rider me.toml",
    "ride record --list-ports": "",
    "pace": "stage.course --rider me.toml",
    "pace --forecast": "day.csv classic --rider me.toml --start 7:00 --latest-start 7:15 --last-km 30",
    "ride review": "ride.csv ride.csv --rider me.toml",
    "ride aero": "ride.csv --mass 80 --km 0-3 --km 3-6",
    "route": "town.osm --from Aval --to Amont",
    "route --aid": "0,0 field.map --from 2,1",
    "from-to": "town.osm --place Aval --place Amont",
    "marshals": "town.osm --post Aval --post Amont",
    "detour": f"{ON_THE_MAP} --close 'km 1.4-1.6'",
    "roadbook": ON_THE_MAP,
    "support": f"{ON_THE_MAP} --base Amont --stop 3.5 --leave 11:00",
    "navigate": "town.osm --to Amont --log drive.nmea",
    "traffic": "town.osm --cars 200 --course stage.course",
    "spectators": f"stage.course --gtfs feed --start 2025-07-13T15:00 --people 50 {FEW}",
}


@pytest.fixture
def files(land, nmea_drive, monkeypatch):
    """A road up a hill with a way round its second kilometre, and a bus, a drive and a ride along it."""
    monkeypatch.setattr("peloton.analysis.runs.runner.user_cache_path", lambda name: land.folder / "cache")
    monkeypatch.setattr("serial.tools.list_ports.comports", lambda: [ListPortInfo("COM3")])
    land.map(
        ([(0, 0), (1000, 0), (2000, 0), (4000, 0)], {"name": "High Street"}),
        ([(1000, 0), (1000, 300), (2000, 300), (2000, 0)], {"name": "Back Lane"}),
        places=[
            ((east_m, 0), {"place": "village", "name": name})
            for name, east_m in (("Aval", 0), ("Amont", 4000))
        ],
    )
    land.raster(lambda east_m, _: 100 + 0.06 * np.maximum(east_m - 2000, 0))
    second = np.arange(1500)
    lat_deg, lon_deg = land.at(5.0 * second, 0 * second)
    ride = {"time_s": second, "lat": lat_deg, "lon": lon_deg, "height_m": 0.25 * second}
    pd.DataFrame(ride | {"power_w": 240 + 60 * np.sin(second / 40)}).to_csv(
        land.folder / "ride.csv", index=False
    )
    for name, text in {
        "device/cut.fit": "no ride",
        "device/a.csv": (land.folder / "ride.csv").read_text(),
        "device/b.csv": (land.folder / "ride.csv").read_text(),
        "tour.toml": 'stages = [{course = "stage.course"}]',
        "gc.csv": "name,gap\nMorlach,0\nTornavini,0:20",
        "day.csv": "time,wind_speed_10m (m/s),wind_direction_10m (°)\n"
        "2026-07-05T06:00,3,0\n2026-07-05T12:00,5,90",
        "game.csv": "rank,points\n1,10",
        "field.map": "type octile\nheight 2\nwidth 3\nmap\n...\n.@.\n",
        "drive.nmea": "".join(nmea_drive([land.at(700, 0), land.at(1000, 0)])[1]),
        "feed/stops.txt": "stop_id,stop_name,stop_lat,stop_lon\nA,Farm,45.05,3\nB,Square,45,3.013\n",
        "feed/routes.txt": "route_id,route_short_name,route_type\nr,7,3\n",
        "feed/trips.txt": "route_id,service_id,trip_id\nr,sunday,t\n",
        "feed/stop_times.txt": "trip_id,arrival_time,departure_time,stop_id,stop_sequence\n"
        "t,14:00:00,,A,1\nt,14:20:00,,B,2\n",
        "feed/calendar_dates.txt": "service_id,date,exception_type\nsunday,20250713,1\n",
    }.items():
        (land.folder / name).parent.mkdir(exist_ok=True)
        (land.folder / name).write_text(text)


def keys(value, path=""):
    if isinstance(value, list):
        for item in value:
            yield from keys(item, path + "[]")
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path}.{key}"
            yield from keys(inner, f"{path}.{key}")


def test_no_key_that_was_offered_has_gone(files, peloton_command):
    offered = set()
    for command, rest in COMMANDS.items():
        code, output, error = peloton_command(f"{command} {rest} --json")
        assert code == 0, error
        offered |= {f"{command}: {key[1:]}" for key in keys(json.loads(output))}
    promised = set(SNAPSHOT.read_text(encoding="utf-8").splitlines())
    assert promised - offered == set()
    if os.environ.get("ADD_JSON_KEYS"):
        SNAPSHOT.write_text("".join(f"{line}\n" for line in sorted(offered)), encoding="utf-8")


def test_every_command_that_prints_json_is_held_to_its_keys():
    flags = SNAPSHOT.with_name("public_surface.txt").read_text(encoding="utf-8").splitlines()
    printing = {
        line.removeprefix("peloton ").removesuffix(" --json") for line in flags if line.endswith(" --json")
    }
    assert printing == {command.partition(" --")[0] for command in COMMANDS}


if __name__ == "__main__":
    os.environ["ADD_JSON_KEYS"] = "1"
    sys.exit(pytest.main([__file__]))
