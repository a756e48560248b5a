"""Screenshots and films, made with no display."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from rich.console import Console
from rich.progress import track

from peloton.base.errors import InputError
from peloton.base.files import whole_file
from peloton.viewer.graphics.opengl import Surface, is_software, open_window
from peloton.viewer.race.broadcast import Broadcast
from peloton.viewer.race.scene.figures import figure_sheet
from peloton.viewer.race.screen import Screen

FILMS = (".mp4", ".gif")

_FRAMES_PS = {".mp4": 30, ".gif": 20}
_HIGHLIGHTS, _SHEET_S = 5, 4.0
_ENCODINGS = {
    ".mp4": ("libx264", "yuv420p", "-preset veryfast -crf 21 -movflags +faststart"),
    ".gif": ("gif", "pal8", "-vf split[a][b];[a]palettegen=128[p];[b][p]paletteuse=dither=none"),
}


class Studio:
    """Paints frames into memory."""

    def __init__(self, width_px: int, height_px: int) -> None:
        self._window, self.size_px = open_window(64, 64, visible=False), (width_px, height_px)
        self._smooth, self._plain = (Surface(*self.size_px, smooth=smooth) for smooth in (True, False))

    def frames(
        self, broadcast: Broadcast, moments: Iterable[object], smooth: bool = True
    ) -> Iterator[NDArray[np.uint8]]:
        """The broadcast as it stands each time that `moments` yields."""
        from peloton.viewer.graphics.painter import Painter

        screen = Screen(broadcast, *self.size_px)
        painter = Painter(screen.lettering, figure_sheet(), broadcast.stage.land.image)
        for _ in moments:
            (self._smooth if smooth else self._plain).bind()
            painter.paint(screen.compose())
            if smooth:
                self._smooth.copy_to(self._plain)
            yield self._plain.pixels()

    def screenshot(self, broadcast: Broadcast, path: Path) -> None:
        with whole_file(path) as draft:
            Image.fromarray(next(self.frames(broadcast, [None]))).save(draft, quality=92)

    def film(self, broadcast: Broadcast, path: Path, for_s: float | None) -> None:
        """From where the broadcast stands; or, with no length, the highlights."""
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
        moments = track(
            playing, "Filming", total, console=errors, transient=True, disable=not errors.is_terminal
        )
        with whole_file(path) as draft:
            writer = imageio_ffmpeg.write_frames(
                draft,
                self.size_px,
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
                for frame in self.frames(broadcast, moments, not is_software()):  # or it takes thrice as long
                    writer.send(frame)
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
    """The start, the director's best moments, the finale and the result sheet."""
    shots = broadcast.director.highlights(_HIGHLIGHTS)
    cuts = [(shot.start_s, (shot.end_s - shot.start_s) / (broadcast.rate or shot.rate)) for shot in shots]
    return [*cuts, (broadcast.director.result_s, _SHEET_S)]
