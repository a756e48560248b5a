import pytest

from peloton.course.course import Course


def spans_km(course):
    return [(round(climb.start_m / 1000), round(climb.end_m / 1000)) for climb in course.climbs]


@pytest.mark.parametrize(
    ("km", "grade_pct", "category"),
    [(13.8, 8.1, "HC"), (6.9, 7.8, "1"), (8.2, 5.1, "2"), (1.3, 9.6, "3"), (2.0, 4.5, "4")],
    ids=["Alpe d'Huez", "Peyresourde", "Hourquette d'Ancizan", "Mur de Huy", "a hill"],
)
def test_climbs_get_the_tours_categories(hill_file, km, grade_pct, category):
    (climb,) = Course.load(hill_file((5, 0), (km, grade_pct), (5, -1))).climbs
    assert (climb.name, climb.category) == (None, category)
    assert climb.end_m == pytest.approx(5000 + km * 1000, abs=100)
    assert climb.grade_frac == pytest.approx(grade_pct / 100, rel=0.05)


@pytest.mark.parametrize(
    ("sections", "expected"),
    [
        ([(20, 2), (10, 8), (5, -6)], [(20, 30)]),
        ([(6, 8), (1, -3), (6, 8)], [(0, 13)]),
        ([(6, 8), (4, -5), (6, 8)], [(0, 6), (10, 16)]),
        ([(6, 9), (4, 3.5), (3, -5)], [(0, 10)]),
        ([(1, 8), (1, -6.5), (1, 6.2), (1, -5)], [(0, 1), (2, 3)]),
        ([(30, 2), (3, -2), (0.3, 8)], []),
    ],
    ids=[
        "false flat below",
        "a dip",
        "a real descent",
        "an easier top",
        "a lower second hill",
        "a drag and a bump",
    ],
)
def test_a_climb_starts_and_ends_where_a_fan_would_say(hill_file, sections, expected):
    assert spans_km(Course.load(hill_file(*sections))) == expected


def test_the_last_kilometres_keep_what_is_left_of_a_climb(hill_file):
    course = Course.load(hill_file((2, 8), (3, -5), (10, 8), (5, 0)), last_km=9)
    assert course.distance_m == pytest.approx(9000)
    assert spans_km(course) == [(0, 4)]
    assert course.climbs[0].gain_m == pytest.approx(320, abs=5)
    assert course.climbs[0].category == "2"
