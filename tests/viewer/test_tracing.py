import numpy as np
import pytest
from PIL import Image

from peloton.viewer.trace_picture import Tracer


def test_clicks_in_the_window_become_pixels_of_the_picture(desktop, tmp_path):
    import pyglet

    Image.new("RGB", (640, 386), "#9c9").save(tmp_path / "map.png")  # shown twice as large
    tracer, shown = Tracer(tmp_path / "map.png"), []
    tracer.window.set_location(0, 0)

    def trace(_):
        for x, y in ((100, 100), (900, 700), (500, 100)):
            desktop.do("mousemove", x, y, "click", 1, *(["key", "BackSpace"] if x == 900 else []))
        pyglet.clock.schedule_once(finish, 0.3)

    def finish(_):
        tracer.window.draw(0)
        shown.append(desktop.pixels()[97:103, 300])
        desktop.do("key", "Return")

    def give_up(_):
        tracer.window.close()

    pyglet.clock.schedule_once(trace, 0.3)
    pyglet.clock.schedule_once(give_up, 60)
    clicks = tracer.run()
    pyglet.clock.unschedule(give_up)
    assert np.array(clicks) == pytest.approx(np.array([[50, 50], [250, 50]]), abs=1)
    assert [230, 0, 126] in shown[0].tolist()
