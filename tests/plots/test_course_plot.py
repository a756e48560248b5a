from dataclasses import replace

import matplotlib
import numpy as np
from matplotlib.image import imread

from peloton.course.course import Course
from peloton.plots.common.style import save_figure
from peloton.plots.course import course_figure


def test_the_page_names_the_climbs_and_prints_a_title_as_it_is_written(tmp_path):
    course = replace(Course.load("mountain"), name=r"$5 or $\bad{ & more")
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        save_figure(course_figure(course), tmp_path / "page.svg")
    page = (tmp_path / "page.svg").read_text(encoding="utf-8")
    assert r">$5 or $\bad{ &amp; more<" in page
    assert all(climb.name in page for climb in course.climbs)


def test_the_steep_part_of_a_profile_is_dark_red(tmp_path):
    (tmp_path / "wall.csv").write_text("km,height_m\n0,0\n8,0\n10,240\n")
    save_figure(course_figure(Course.load(tmp_path / "wall.csv")), tmp_path / "wall.png")
    picture = imread(tmp_path / "wall.png")
    row = picture[round(0.89 * len(picture)), :, :3]
    red = np.flatnonzero((row[:, 0] > 0.6) & (row[:, 1] < 0.2)) / len(row)
    np.testing.assert_allclose([red.min(), red.max()], [0.06 + 0.9 * 0.8, 0.96], atol=0.01)
