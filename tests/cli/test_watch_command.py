"""`peloton watch` with no display. What needs OpenGL runs in a process of its own, as pyglet demands."""

import os
import subprocess
import sys
from pathlib import Path

import imageio_ffmpeg
import numpy as np
import pytest
from PIL import Image

RACE = "mountain --last-km 3 --riders 16 --seed 4"
SAMPLE = Path(__file__).parents[1] / "race" / "samples" / "version-1.race"


def apart(folder, words, before=""):
    """Run the command in a process that has no display."""
    program = f"{before}\nfrom peloton.cli.main import main\nmain()"
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    command = [sys.executable, "-c", program, *words.split()]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)


def test_a_saved_race_looks_as_it_did_live_and_can_be_filmed(peloton_command, tmp_path):
    assert peloton_command(f"race {RACE} --save kept.race")[0] == 0
    view = "--camera motorbike --at-km 1 --size 640x360"
    assert apart(tmp_path, f"watch {RACE} {view} --screenshot live.png").returncode == 0
    assert (
        apart(
            tmp_path, f"watch kept.race {view} --screenshot kept.png --video a.mp4 --seconds 0.5"
        ).returncode
        == 0
    )
    live, kept = (np.asarray(Image.open(name), int) for name in ("live.png", "kept.png"))
    assert live.shape == (360, 640, 3)
    assert live[10, 10].tolist() == [255, 214, 10]  # the kilometres to go, at the top left
    assert (live[:300] == kept[:300]).all()
    _, *frames = imageio_ffmpeg.read_frames("a.mp4")
    first, last = (np.frombuffer(frame, np.uint8).reshape(live.shape) for frame in (frames[0], frames[-1]))
    assert len(frames) == 15
    assert np.abs(first - kept).mean() < 4 < np.abs(last - kept).mean()


def test_no_display_and_no_opengl_each_say_what_to_do(tmp_path):
    refused = apart(tmp_path, f"watch {SAMPLE}")
    assert (refused.returncode, "--screenshot" in refused.stderr) == (2, True)
    no_library = "import ctypes\nclass Missing(ctypes.LibraryLoader):\n def LoadLibrary(self, name):\n"
    no_library += "  if 'GL' in name: raise OSError(name)\n  return ctypes.CDLL(name)\n"
    no_library += "ctypes.cdll = Missing(ctypes.CDLL)"
    refused = apart(tmp_path, f"watch {SAMPLE} --screenshot a.png", no_library)
    assert (refused.returncode, "apt install" in refused.stderr) == (2, True)
    assert not [*tmp_path.iterdir()]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("watch flat --at-km 171", "--at-km must be from 0 to 170"),
        ("watch flat --camera drone", "motorbike-beside"),
        ("watch flat --size big", "1920x1080"),
        ("watch flat --speed nan", "--speed must be"),
        ("watch flat --screenshot a.txt", "ends in"),
        ("watch flat --seconds 3", "add --video"),
        ("watch flat --ghost none.fit", "none.fit"),
        (f"watch {SAMPLE} --seed 2", "ridden already"),
        ("watch none.race", "cannot be read"),
        ("race flat --save a.txt", "ends in .race"),
    ],
)
def test_bad_options_are_refused_before_anything_opens(peloton_command, words, cause):
    code, _, errors = peloton_command(words)
    assert (code, cause in errors) == (2, True), errors
