"""Screenshots and films, made with no display."""

import math
from collections.abc import Iterator
from pathlib import Path

from rich.console import Console
from rich.progress import track

from peloton.base.errors import InputError
from peloton.base.files import whole_file
from peloton.viewer.graphics.opengl import Offscreen
from peloton.viewer.race.broadcast import Broadcast
from peloton.viewer.race.screen import Screen

FILMS = (".mp4", ".gif")

_FRAMES_PS = {".mp4": 30, ".gif": 20}
_HIGHLIGHTS, _SHEET_S = 5, 4.0
_ENCODINGS = {
    ".mp4": ("libx264", "yuv420p", "-preset veryfast -crf 21 -movflags +faststart"),
    ".gif": ("gif", "pal8", "-vf split[a][b];[a]palettegen=128[p];[b][p]paletteuse=dither=none"),
}


def save_screenshot(offscreen: Offscreen, broadcast: Broadcast, path: Path) -> None:
    """Write a picture of the broadcast as it stands."""
    screen = Screen(broadcast, *offscreen.size_px)
    offscreen.save(screen.new_painter(), [screen.compose(patient=True)], path)


def save_film(offscreen: Offscreen, broadcast: Broadcast, path: Path, for_s: float | None) -> None:
    """Write a film of `for_s` from where the broadcast stands; or, with None, of the highlights."""
    try:
        import imageio_ffmpeg
    except ImportError:
        raise InputError('a video needs an extra: run `pip install "peloton-sim[video]"`') from None
    codec, pixel_format, options = _ENCODINGS[path.suffix.lower()]
    frames_ps = _FRAMES_PS[path.suffix.lower()]
    cuts = [(broadcast.time_s, for_s)] if for_s else _highlights(broadcast)
    total = sum(math.ceil(length_s * frames_ps) for _, length_s in cuts)
    errors = Console(stderr=True)
    playing = _playing(broadcast, frames_ps, cuts)
    moments = track(playing, "Filming", total, console=errors, transient=True, disable=not errors.is_terminal)
    screen = Screen(broadcast, *offscreen.size_px)
    painter = screen.new_painter()
    with whole_file(path) as draft:
        writer = imageio_ffmpeg.write_frames(
            draft,
            offscreen.size_px,
            pix_fmt_out=pixel_format,
            fps=frames_ps,
            quality=None,
            codec=codec,
            macro_block_size=2,
            ffmpeg_log_level="error",
            output_params=options.split(),
        )
        writer.send(None)
        try:
            for _ in moments:
                writer.send(
                    offscreen.render(painter, [screen.compose(patient=True)], smooth=broadcast.detailed)
                )
        finally:
            writer.close()


def _playing(broadcast: Broadcast, frames_ps: int, cuts: list[tuple[float, float]]) -> Iterator[None]:
    """Yield at each frame. A cut starts at a time of the race, unless that has passed, and lasts so long."""
    for start_s, for_s in cuts:
        if broadcast.time_s < start_s - 1:
            broadcast.seek(start_s)
        for _ in range(math.ceil(for_s * frames_ps)):
            yield
            broadcast.play(1 / frames_ps)


def _highlights(broadcast: Broadcast) -> list[tuple[float, float]]:
    """The start, the director's best moments, the finale with its replay, and the result sheet."""
    shots = broadcast.auto_camera.highlights(_HIGHLIGHTS)
    cuts = [(shot.start_s, (shot.end_s - shot.start_s) / (broadcast.rate or shot.rate)) for shot in shots]
    if replay := broadcast.replay:
        cuts[-1] = cuts[-1][0], cuts[-1][1] + (replay.end_s - replay.start_s) / replay.rate
    return [*cuts, (broadcast.auto_camera.result_s, _SHEET_S)]
