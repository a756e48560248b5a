"""`ride record` as its own process, on a real pseudo-terminal."""

import json
import signal
from functools import reduce
from xml.etree import ElementTree

import pytest

from peloton import Ride


def drive(first, count):
    """A fix a second, northward at 9.3 m/s."""
    bodies = (
        f"GPRMC,1200{at:02}.00,A,4500.{5 * at:03},N,00300.000,E,18.0,0.0,010625,,,A"
        for at in range(first, first + count)
    )
    return "".join(f"${body}*{reduce(int.__xor__, body.encode()):02X}\r\n" for body in bodies).encode()


def test_a_recording_outlives_a_pulled_cable_and_a_kill_and_can_be_resumed(bench):
    bench.start()
    bench.wait_for_listener()
    bench.send(drive(0, 10))
    bench.wait_until(lambda: bench.points() >= 9)
    bench.pull()
    bench.wait_until(lambda: "unplugged" in bench.said())
    bench.plug()
    bench.wait_for_listener()
    bench.send(drive(15, 10))
    bench.wait_until(lambda: bench.points() == 20)
    bench.stop(signal.SIGKILL)
    assert len(ElementTree.parse(bench.file).findall(".//{*}trkpt")) == 20
    assert "fix 45.00000,3.00000   33.3 km/h" in bench.said()

    bench.start()
    assert bench.process.wait(60) == 2 and "--resume" in bench.said() and bench.points() == 20
    bench.process.stdout.close()
    bench.start("--resume")
    bench.wait_for_listener()
    bench.send(drive(30, 5))
    bench.wait_until(lambda: bench.points() == 25)
    assert json.loads(bench.stop(signal.SIGINT))["distance_m"] == pytest.approx(4 * 9.27, abs=0.1)
    ride = Ride.load(bench.file)
    assert (ride.elapsed_s, ride.distance_m, ride.notes) == (34, pytest.approx(34 * 9.27, abs=1), ())


def test_with_no_fix_nothing_is_written(bench):
    bench.start()
    bench.wait_for_listener()
    bench.send(b"$GPGGA,165019.000,,,,,0,00,,,M,0.0,M,,0000*5C\r\n")
    bench.wait_until(lambda: "no fix" in bench.said())
    bench.stop(signal.SIGTERM)
    assert bench.process.returncode == 1 and not bench.file.exists()


@pytest.mark.parametrize("name", ["midnight-gga-only", "garbled-reboot", "garmin-lost-fix"])
def test_a_real_log_through_the_port_is_the_ride_that_its_file_is(shared_data, bench, name):
    path = shared_data / f"rides/{name}.nmea"
    logged = Ride.load(path)
    bench.start()
    bench.wait_for_listener()
    bench.send(path.read_bytes())
    bench.wait_until(lambda: bench.points() >= len(logged.samples()))
    bench.stop(signal.SIGINT)
    live = Ride.load(bench.file)
    assert (bench.process.returncode, live.started, live.elapsed_s) == (
        0,
        logged.started,
        pytest.approx(logged.elapsed_s),
    )
    assert live.distance_m == pytest.approx(logged.distance_m, abs=0.5)
