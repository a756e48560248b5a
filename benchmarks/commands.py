"""Time each command and its Python call, on a small and a large input, for the table in docs/speed.md.

    python benchmarks/commands.py DATA                  # every row, in under five minutes
    python benchmarks/commands.py DATA race "ride fit"  # only the rows that begin so
    python benchmarks/commands.py DATA race --write     # and put them into the table, which keeps its others

`inputs.py` says what DATA holds. Inputs and outputs are kept in build/benchmark.
It needs Linux, and the package with its `cluster` extra.
"""

import argparse
import datetime
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import inputs
import platformdirs
import psutil
from distributed import LocalCluster

import peloton as p

ROOT = Path(__file__).resolve().parents[1]
WORK, PAGE = ROOT / "build/benchmark", ROOT / "docs/speed.md"
CACHE = WORK / "cache"
BUSY_FRAC = 0.1  # of the cores, taken by other programs
MARKS = "<!-- table, filled in by benchmarks/commands.py -->\n", "\n\n<!-- end of the table -->"

# A process inherits the peak memory of its parent, so a command is started by one that holds nothing.
LAUNCHER = """
import os, sys, time
started_s, quiet = time.perf_counter(), [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(time.perf_counter() - started_s, usage.ru_maxrss / 1024)
sys.exit(status != 0)
"""


@dataclass(frozen=True)
class Row:
    """A command and its Python call. Each input is a label, and the values for `{0}`, `{1}` and the call."""

    name: str
    command: str
    call: Callable[..., object] | None
    inputs: dict[str, tuple[object, ...]]
    empty: str | None = None  # a folder of the cache, which the command is to find empty

    @property
    def title(self):
        return "`{}`{}{}".format(*self.name.partition(","))


def stage(path="stage.geojson.gz", **options):
    return p.Scenario.load(path, **options)


def telemetry(scenario):
    race = p.Race(scenario, record=True)
    race.run()
    return race.telemetry()


def two_workers():
    return LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0")


def andorra():
    return p.RoadMap.load("andorra.osm.pbf")


def on_map(course):
    return p.Scenario.load(course, **ON_THE_MAP)


def raced(course):
    return p.Scenario.load(course, field="worldtour", **ON_THE_MAP)


def me():
    return p.Athlete.load("me.toml")


def fit_last_8_weeks(folder):
    return p.fit_rider(map(p.Ride.load, sorted(Path(folder).iterdir())[-56:]), total_mass_kg=80)


def crowd(people):
    start = datetime.datetime(2019, 5, 15, 15)
    race = stage("town.csv", field="worldtour")
    return p.spectators(race, ["buses.zip", "trains.zip"], start_time=start, people=people)


def walk(start, end):
    return p.Grid.load("andorra.tif", around=[start, end]).route(start, end)


MAP = "--map andorra.osm.pbf --dem andorra.tif"
ON_THE_MAP = {"roadmap": "andorra.osm.pbf", "dem": "andorra.tif"}
FEEDS = "--gtfs buses.zip --gtfs trains.zip"
CLUSTER = "CLUSTER"  # stands for the address of two Dask workers
STAGES = {"20 km, 60 riders": (20, 60), "a Tour stage, 176 riders": (999, 176)}
FINALES = {"20 km, 4 runs": (20, 4), "60 km, 20 runs": (60, 20)}
BATCHES = {"a Tour stage, 4 runs": (4,), "a Tour stage, 100 runs": (100,)}
COURSES = {"a 70 km profile": ("profile.csv",), "a Tour stage's track": ("stage.geojson.gz",)}
LOOPS = {"25 km in Andorra": ("short.course",), "99 km in Andorra": ("loop.course",)}
RIDES = {"1 hour of FIT": ("1h.fit",), "12 hours of FIT": ("12h.fit",)}
SEASONS = {"5 rides of an hour": ("week",), "300 rides of an hour": ("season",)}
DRIVES = {"to the next town": ("Escaldes",), "across half of Andorra": ("Soldeu",)}

# fmt: off
ROWS = [
    Row("--help", "--help", None, {"": ()}),
    Row("race", "race stage.geojson.gz --last-km {0} --riders {1}",
        lambda km, riders: p.Race(stage(last_km=km, riders=riders)).run(), STAGES),
    Row("race, the first ever", "race stage.geojson.gz", None, {"a Tour stage": ()}, "compiled"),
    Row("race --telemetry", "race stage.geojson.gz --last-km {0} --riders {1} --telemetry out/steps.parquet",
        lambda km, riders: telemetry(stage(last_km=km, riders=riders)), STAGES),
    Row("watch --screenshot", "watch stage.geojson.gz --last-km {0} --riders {1} --screenshot out/race.png",
        None, STAGES),
    Row("field", "field --riders {0}", lambda riders: p.Field.load(riders=riders),
        {"176 riders": (176,), "5,000 riders": (5000,)}),
    Row("tour", "tour one-week --last-km {0}", lambda km: p.tour(p.Tour.load("one-week", last_km=km)),
        {"a week, 10 km a day": (10,), "a week": (999,)}),
    Row("rate", "rate {0} --field starters.csv -o out/riders.csv",
        lambda results: p.rate(results, field="starters.csv"),
        {"2,000 results": ("2000-results.csv",), "200,000 results": ("200000-results.csv",)}),
    Row("batch", "batch stage.geojson.gz --runs {0} --jobs 2",
        lambda runs: p.odds(stage(), runs=runs, jobs=2),
        BATCHES),
    Row("batch --scheduler", "batch stage.geojson.gz --runs {0} --scheduler {1}",
        lambda runs, address: p.odds(stage(), runs=runs, scheduler=address),
        {label: (*values, CLUSTER) for label, values in BATCHES.items()}),
    Row("compare", "compare stage.geojson.gz hills.geojson.gz --last-km {0} --runs {1}",
        lambda km, runs: p.compare(stage(last_km=km), stage("hills.geojson.gz", last_km=km), runs=runs),
        FINALES),
    Row("sweep", "sweep stage.geojson.gz --vary wind_mps=0,4,8 --last-km {0} --runs {1}",
        lambda km, runs: p.sweep(stage(last_km=km), {"wind_mps": [0, 4, 8]}, runs=runs), FINALES),
    Row("attack", "attack hills.geojson.gz --rider 31 --last-km {0} --runs {1}",
        lambda km, runs: p.attack(stage("hills.geojson.gz", last_km=km), rider=31, runs=runs),
        {"10 km, 2 runs": (10, 2), "40 km, 8 runs": (40, 8)}),
    Row("speed", "speed --power 300 --grade 7", None, {"": ()}),
    Row("pace", "pace stage.geojson.gz --last-km {0} --rider me.toml",
        lambda km: p.pace(p.Course.load("stage.geojson.gz", last_km=km), me()),
        {"20 km": (20,), "a Tour stage": (999,)}),
    Row("ride info", "ride info {0}", p.Ride.load, RIDES),
    Row("ride plot", "ride plot {0} -o out/ride.png", None, RIDES),
    Row("ride fit, the first time", "ride fit {0} --mass 80", None, SEASONS, "rides"),
    Row("ride fit", "ride fit {0} --mass 80", fit_last_8_weeks, SEASONS),
    Row("ride import", "ride import {0} -o out/rides", None, SEASONS),
    Row("ride replay", "ride replay {0} --rider me.toml",
        lambda ride: p.replay(p.Ride.load(ride), me()), RIDES),
    Row("ride review", "ride review {0} {0} --rider me.toml",
        lambda ride: p.review(p.pace(p.Course.load(ride), me()), p.Ride.load(ride)), RIDES),
    Row("ride aero", "ride aero {0} {0} --mass 80",
        lambda ride: p.aero_test([p.Ride.load(ride)] * 2, total_mass_kg=80), RIDES),
    Row("course list", "course list", None, {"": ()}),
    Row("course info", "course info {0}", p.Course.load, COURSES),
    Row("course export", "course export {0} -o out/course.csv",
        lambda course: p.Course.load(course).save("out/course.csv"), COURSES),
    Row("course plot", "course plot {0} -o out/course.pdf", None, COURSES),
    Row("course recon", "course recon {0} --wind 8@270", None, LOOPS),
    Row("course check", f"course check {{0}} {MAP}", lambda course: p.hazards(on_map(course)), LOOPS),
    Row("course build", f"course build {{0}} {MAP} -o out/a.course",
        lambda source: p.Course.load(source, **ON_THE_MAP).save("out/a.course"),
        {"25 km through towns": (inputs.TOWNS,), "a 99 km track on a map": ("loop.gpx",)}),
    Row("route, the first on a map", "route {0} --from Ordino --to Canillo", None,
        {"Andorra in 2013, 0.6 MB": ("old.osm.pbf",), "Andorra, 3 MB": ("andorra.osm.pbf",)}, "maps"),
    Row("route", "route andorra.osm.pbf --from 'Andorra la Vella' --to {0}",
        lambda town: andorra().route("Andorra la Vella", town), DRIVES),
    Row("route, off the road", "route andorra.tif --from {0} --to {1}", walk,
        {"2 km": ("42.5561,1.5723", "42.5365,1.5830"), "20 km": ("42.47,1.49", "42.58,1.68")}),
    Row("from-to", "from-to andorra.osm.pbf --places {0}", lambda places: p.from_to(andorra(), places),
        {"10 places": ("10-places.csv",), "100 places": ("100-places.csv",)}),
    Row("marshals", "marshals andorra.osm.pbf --posts {0}", lambda posts: p.marshals(andorra(), posts),
        {"10 posts": ("10-places.csv",), "100 posts": ("100-places.csv",)}),
    Row("detour", f"detour {{0}} {MAP} --close {inputs.CLOSED}",
        lambda course: p.detour(on_map(course), inputs.CLOSED), LOOPS),
    Row("roadbook", f"roadbook {{0}} {MAP} --field worldtour -o out/papers.html",
        lambda course: p.write_papers(p.roadbook(raced(course)), "out/papers.html"), LOOPS),
    Row("support", f"support {{0}} {MAP} --base Soldeu --stop 8 --stop 16 --cars 2 --field worldtour",
        lambda course: p.support(raced(course), "Soldeu", [8000, 16_000], cars=2), LOOPS),
    Row("navigate", "navigate andorra.osm.pbf --to {0} --log {0}.nmea",
        lambda town: p.navigate(andorra(), f"{town}.nmea", town), DRIVES),
    Row("traffic", "traffic andorra.osm.pbf --cars {0}", lambda cars: p.traffic(andorra(), cars=cars),
        {"500 cars in Andorra": (500,), "20,000 cars": (20_000,)}),
    Row("spectators",
        f"spectators town.csv {FEEDS} --start 2019-05-15T15:00 --people {{0}} --field worldtour",
        crowd, {"500 people in Porto Alegre": (500,), "50,000 people": (50_000,)}),
]
# fmt: on


def fresh_outputs():
    shutil.rmtree("out", ignore_errors=True)
    Path("out").mkdir()


def time_command(row, values):
    """Run it as a user does, and give its seconds and its peak memory in MiB."""
    words = [word.format(*values) for word in shlex.split(row.command)]
    command = [sys.executable, "-S", "-c", LAUNCHER, str(Path(sys.executable).with_name("peloton")), *words]
    fresh_outputs()
    if row.empty:
        shutil.rmtree(CACHE / "peloton" / row.empty, ignore_errors=True)
    afresh = {"NUMBA_CACHE_DIR": str(CACHE / "peloton/compiled")} if row.empty == "compiled" else {}
    done = subprocess.run(command, env=os.environ | afresh, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"peloton {shlex.join(words)} failed:\n{done.stderr}")
    return map(float, done.stdout.split())


def time_call(row, values):
    fresh_outputs()
    started_s = time.perf_counter()
    row.call(*values)
    return time.perf_counter() - started_s


def others_cpu_s():
    """The processor time so far of everything on the machine but this program and its children."""
    whole, own = psutil.cpu_times(), psutil.Process()
    ours_s = sum(sum(process.cpu_times()[:4]) for process in [own, *own.children(recursive=True)])
    return whole.user + whole.nice + whole.system - ours_s


def measure(row):
    """Give a line of the table for each input. An untimed run on the first compiles whatever is needed."""
    with ExitStack() as stack:
        cases = row.inputs
        if any(CLUSTER in values for values in cases.values()):
            address = stack.enter_context(two_workers()).scheduler_address
            cases = {label: (*values[:-1], address) for label, values in cases.items()}
        if row.call:
            time_call(row, next(iter(cases.values())))
        lines = []
        for label, values in cases.items():
            started_s, others_s = time.perf_counter(), others_cpu_s()
            call_s = time_call(row, values) if row.call else None
            command_s, memory_mib = time_command(row, values)
            busy_frac = (others_cpu_s() - others_s) / (time.perf_counter() - started_s) / os.cpu_count()
            title, mark = "" if lines else row.title, " †" * (busy_frac > BUSY_FRAC)
            call = "" if call_s is None else f"{call_s:.2f}"
            lines.append(f"| {title} | {label} | {command_s:.1f}{mark} | {call} | {memory_mib:.0f} |")
        return "\n".join(lines)


def table(rows):
    """The lines of each row, by its title, as Markdown under a line that names the machine."""
    lines = [rows[row.title] for row in ROWS if row.title in rows]
    named = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text(encoding="utf-8"))
    processor = named[1] if named else platform.machine()
    machine = f"Measured on {os.cpu_count()} cores ({processor}), with Python {platform.python_version()}."
    warning = f"\n† Other programs took over {BUSY_FRAC:.0%} of the cores, so this line's times are too long."
    head = [
        "| `peloton` | Input | Command, s | Python, s | Peak memory, MiB |",
        "| --- | --- |" + " ---: |" * 3,
    ]
    return "\n".join([machine + warning * any("†" in line for line in lines), "", *head, *lines])


def write(rows):
    """Put rows into the page's table, in place of those with the same titles."""
    before, old, after = re.split("|".join(MARKS), PAGE.read_text(encoding="utf-8"))
    kept = {found[1]: found[0] for found in re.finditer(r"(?m)^\| (`.*?) \|.*(?:\n\|  \|.*)*", old)}
    PAGE.write_text(before + table(kept | rows).join(MARKS) + after, encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=lambda text: Path(text).resolve())
    parser.add_argument("rows", nargs="*", help="the first words of rows' names")
    parser.add_argument("--write", action="store_true")
    asked = parser.parse_intermixed_args()
    if unknown := [start for start in asked.rows if not any(row.name.startswith(start) for row in ROWS)]:
        parser.error(f"no row begins with {unknown[0]!r}")
    WORK.mkdir(parents=True, exist_ok=True)
    os.chdir(WORK)
    # The user's compiled code is used, but maps and rides have a cache of their own, which rows may empty.
    os.environ.setdefault("NUMBA_CACHE_DIR", str(platformdirs.user_cache_path("peloton")))
    os.environ["XDG_CACHE_HOME"] = str(CACHE)
    inputs.prepare(asked.data)
    rows = {}
    for row in ROWS:
        if row.name.startswith(tuple(asked.rows) or ""):
            print(row.name, file=sys.stderr, flush=True)
            rows[row.title] = measure(row)
            if asked.write:
                write(rows)
    print(table(rows))


if __name__ == "__main__":
    main()
