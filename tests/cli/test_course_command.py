import json

import pytest

PROFILE = "km,elevation\n0,100\n5,100\n10,400\n"


@pytest.fixture
def course_command(peloton_command, tmp_path):
    """Run `peloton course ...` beside `hill.csv`."""
    (tmp_path / "hill.csv").write_text(PROFILE)
    return lambda words: peloton_command(f"course {words}")


def test_info_prints_json_and_keeps_notes_apart(course_command):
    code, output, errors = course_command("info hill.csv --last-km 8 --json")
    facts = json.loads(output)
    keys = "distance_m", "ascent_m", "min_height_m", "max_height_m", "max_grade_pct"
    assert [facts[key] for key in keys] == pytest.approx([8000, 300, 100, 400, 6], rel=0.001)
    assert (code, facts["climbs"][0]["category"]) == (0, "2")
    assert "note: took 'elevation' to be in metres" in errors


def test_info_gives_a_person_the_itinerary(course_command):
    output = course_command("info classic")[1]
    assert output.index("sprint") < output.index("cobbles") < output.index("Steile Steen")


def test_every_listed_course_opens(course_command):
    courses = json.loads(course_command("list --json")[1])["courses"]
    assert [course_command(f"info {course['name']}")[0] for course in courses] == [0] * 5


@pytest.mark.parametrize("words", ["build hill.csv -o out.course", "export hill.csv -o out.csv.gz"])
def test_a_written_course_opens_again(course_command, words):
    assert course_command(words)[0] == 0
    facts = json.loads(course_command(f"info {words.split()[-1]} --json")[1])
    assert (facts["distance_m"], facts["ascent_m"]) == pytest.approx((10_000, 300), abs=1)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("info mountian", "mountian: is not a bundled course (circuit,"),
        ("info missing.gpx", "missing.gpx: cannot be read"),
        ("info hill.csv --last-km 0", "0.1 or more"),
        ("info hill.csv --last-km nan", "0.1 or more"),
        ("export hill.csv -o out.gpx", "no positions"),
        ("export hill.csv -o out.doc", "must end in"),
        ("export hill.csv -o ./hill.csv", "is the file being read"),
        ("export hill.csv -o out.course", "course build"),
        ("build hill.csv -o out.csv", "course export"),
        ("build hill.csv -o nowhere/out.course", "cannot be written"),
        ("plot hill.csv -o out.doc", "ends in .png"),
    ],
)
def test_bad_input_exits_2_and_writes_nothing(course_command, tmp_path, words, message):
    code, output, errors = course_command(words)
    assert (code, output) == (2, "")
    assert message in errors
    assert [path.read_text() for path in tmp_path.iterdir()] == [PROFILE]


def test_the_usual_cleaning_is_told_once_and_a_guess_every_time(peloton_command, tmp_path):
    rows = "".join(f"{at / 10},{'' if at == 7 else 100 + at}\n" for at in range(30))
    (tmp_path / "a.csv").write_text(f"distance_km,height\n{rows}")
    built, plotted = (
        peloton_command(f"course {line}")[2] for line in ("build a.csv -o a.course", "recon a.csv")
    )
    assert "filled in 1 missing height" in built and "metres" in built
    assert "filled in" not in plotted and "metres" in plotted
    assert peloton_command("course export a.course -o b.csv")[2] == ""
    assert "filled in" in peloton_command("course info a.course")[2]
