import os
import pty
import signal
import subprocess
import sys
import time
import tty

import pytest


class Bench:
    """A receiver whose cable can be pulled, and a command listening to it."""

    def __init__(self, folder):
        self.port, self.file, self._said = folder / "ttyGPS", folder / "ride.gpx", folder / "stderr"
        self.process = None
        self.plug()

    def plug(self):
        self._ends = pty.openpty()
        tty.setraw(self._ends[1])
        self.port.symlink_to(os.ttyname(self._ends[1]))

    def pull(self):
        self.port.unlink()
        for end in self._ends:
            os.close(end)

    def start(self, *options):
        self.listen("ride", "record", "-o", self.file, *options)

    def listen(self, *words):
        command = [sys.executable, "-c", "from peloton.cli.main import main; main()", *words]
        with self._said.open("w") as said:
            arguments = [*command, "--json", "--port", self.port]
            self.process = subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=said)

    def send(self, content):
        while content:
            content = content[os.write(self._ends[0], content) :]

    def said(self):
        return self._said.read_text()

    def points(self):
        return self.file.read_bytes().count(b"</trkpt>") if self.file.exists() else 0

    def wait_until(self, done):
        deadline_s = time.monotonic() + 300
        while not done():
            assert time.monotonic() < deadline_s and self.process.poll() is None, self.said()
            time.sleep(0.05)

    def wait_for_listener(self):
        silences = self.said().count("nothing from")
        self.wait_until(lambda: self.said().count("nothing from") > silences)

    def stop(self, number):
        self.process.send_signal(number)
        return self.process.communicate(timeout=60)[0]


@pytest.fixture
def bench(tmp_path):
    bench = Bench(tmp_path)
    yield bench
    bench.stop(signal.SIGKILL) if bench.process.poll() is None else bench.process.stdout.close()
    bench.pull()
