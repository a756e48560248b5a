import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

from peloton import Course, InputError
from peloton.formats.common.picture import read_picture

KM = np.linspace(0, 120, 600)
HEIGHT_M = np.interp(KM, [0, 25, 40, 52, 70, 88, 104, 120], [300, 380, 1100, 500, 620, 1800, 700, 760])


def draw(path, style):
    """With a title, a grid, axes, and names on leaders."""
    figure = Figure(figsize=(7, 3), facecolor="#14213d" if style == "dark" else "white")
    axes = figure.subplots()
    axes.set(xlim=(0, 120), ylim=(0, 2900), title="STAGE 12", facecolor=figure.get_facecolor())
    axes.grid()
    if style == "line":
        axes.plot(KM, HEIGHT_M, color="#d33")
    else:
        axes.fill_between(KM, HEIGHT_M, color={"yellow": "#fe0", "grey": "#ccc", "dark": "#f6a"}[style])
    for km, height_m in zip(KM[60::130], HEIGHT_M[60::130], strict=True):
        axes.plot([km, km], [0, height_m + 300], color="k", linewidth=0.8)
        axes.text(km, height_m + 350, "Col 810 m", rotation=90, size=8, weight="bold", ha="center")
    figure.savefig(path, dpi=100)


def load(folder, picture, more=""):
    scale = "[picture]\nlength_km = 120\nlowest_m = 300\nhighest_m = 1800\n"
    (folder / "stage.toml").write_text(f'track = "{picture}"\n{scale}{more}')
    return Course.load(folder / "stage.toml")


@pytest.mark.parametrize("name", ["yellow.jpg", "grey.png", "dark.png", "line.png"])
def test_a_profile_is_traced_among_its_labels(tmp_path, name):
    draw(tmp_path / name, name[:-4])
    course = load(tmp_path, name)
    errors_m = np.interp(KM * 1000, course.grid.distance_m, course.grid.height_m) - HEIGHT_M
    assert course.distance_m == 120_000
    assert np.sqrt(np.mean(errors_m**2)) < 40
    assert course.ascent_m == pytest.approx(2160, rel=0.06)


def test_an_outline_of_the_map_gives_headings_and_a_place(tmp_path):
    draw(tmp_path / "profile.png", "yellow")
    course = load(tmp_path, "profile.png", "outline = [[10, 310], [10, 10], [110, 10]]\nstart = [43, 1]")
    assert course.distance_m == pytest.approx(120_000, rel=0.002)
    assert (course.grid.east_m[-1], course.grid.north_m[-1]) == pytest.approx((30_000, 90_000), rel=0.005)
    assert course.route.road.lat_deg[0] == pytest.approx(43)


def test_what_shows_no_profile_is_refused(tmp_path):
    Image.new("RGB", (300, 200), "white").save(tmp_path / "blank.png")
    Image.new("RGB", (1, 1)).save(tmp_path / "dot.png")
    Image.fromarray(np.random.default_rng(1).integers(256, size=(99, 200, 3), dtype=np.uint8)).save(
        tmp_path / "snow.png"
    )
    (tmp_path / "text.png").write_text("no picture")
    for name in ("blank.png", "dot.png", "snow.png", "text.png"):
        with pytest.raises(InputError, match=f"{name}: (shows no profile|is cut off)"):
            load(tmp_path, name)
    with pytest.raises(InputError, match="--length-km"):
        Course.load(tmp_path / "blank.png")


def test_grey_of_16_bits_is_scaled_and_not_clipped(tmp_path):
    Image.fromarray(257 * np.array([[0, 20, 128, 255]], np.uint16)).save(tmp_path / "deep.png")
    assert read_picture(tmp_path / "deep.png")[0, :, 0].tolist() == [0, 20, 128, 255]
