from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from peloton.base.errors import InputError
from peloton.formats.common.headings import plain_words
from peloton.formats.racing.start_list import StartListRow, read_start_list, write_start_list


def read(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "riders.csv"
    path.write_bytes(text.encode(encoding))
    return read_start_list(path)


def test_a_fans_headings_and_units_are_understood(tmp_path):
    rows, notes = read(
        tmp_path, "#,Rider,Type,Weight (lb),FTP,W' (kJ),CdA (m²),TT\n7,Ann,Climber,150,300,21.5,0.3,\n"
    )
    assert replace(rows[0], mass_kg=None) == StartListRow(
        2, "Ann", bib=7, type="climber", cp_w=300, w_prime_j=21_500, cda_m2=0.3
    )
    assert rows[0].mass_kg == pytest.approx(68.04, abs=0.01)
    assert notes == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_european_spreadsheet_reads_like_a_clean_file(tmp_path, encoding):
    text = "Club championship;;\r\n;;\r\nNAME;Mass (kg);W_PRIME_J\r\nJosé Müller;71,5;20.000\r\n;;\r\n"
    rows, notes = read(tmp_path, text, encoding)
    assert any("Windows-1252" in note for note in notes) == (encoding == "cp1252")
    assert rows == [StartListRow(4, "José Müller", mass_kg=71.5, w_prime_j=20_000)]


def test_a_pasted_name_is_tidied(tmp_path):
    assert read(tmp_path, 'name\n" Ann\u00a0van\nDijk "\n')[0][0].name == "Ann van Dijk"


def test_first_names_and_surnames_are_joined(tmp_path):
    assert read(tmp_path, "Surname,First name\nVos,Ann\n")[0][0].name == "Ann Vos"


def test_an_unknown_column_is_reported(tmp_path):
    assert "'Wieght'" in read(tmp_path, "name,Wieght\nAnn,60\n")[1][0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("team,bib\nA,1\n", "needs a header with a column `name`"),
        ("name,bib\n", "no rows"),
        ("name,bib\nAnn,1\n,2\n", "line 3: the rider has no name"),
        ("name,bib\nAnn,1.5\n", "line 2: the bib must be a whole number"),
        ("name,cp_w\nAnn,strong\n", "line 2: cp_w must be a number"),
        ("name,FTP (W/kg)\nAnn,4.2\n", "unit of 'FTP .W/kg.' is unknown"),
        ("name;w_prime_j\nAnn;20.000\n", "could be 20000 or 20.0000"),
        ("name,mass_kg\nAnn,61,5\n", "line 2: has 3 cells"),
        ('name,team\n"Ann,A\nBea,B\n', "line 2: a quote is opened"),
        ("name,weight\nAnn,61\nBea,140\nCat,58\n", "could be kilograms or pounds"),
        ("name,weight\nAnn,108\nBea,115\n", "could be kilograms or pounds"),
        ("name,team\nAnn,A\nTBA,A\n", "line 3: the rider has no name"),
        ("name,team,Team\nAnn,A,B\n", "are the same column"),
    ],
)
def test_a_faulty_list_is_refused_with_its_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=f"riders.csv.*{message}"):
        read(tmp_path, text)


@pytest.mark.parametrize(
    "nothing", ["-", "--", "—", "n/a", "N.A.", "?", "None", "#N/A", "Unattached", "no team"]
)
def test_a_word_for_nothing_is_no_team(tmp_path, nothing):
    assert read(tmp_path, f"name,team,type,role\nAnn,{nothing},-,n/a\n")[0] == [StartListRow(2, "Ann")]


def test_a_team_is_one_with_or_without_its_accents_and_hyphens(tmp_path):
    rows, _ = read(tmp_path, "name,team\nAnn,Køge-Nord\nBea,koge nord.\nCat,Køge-Nord+\n")
    assert [row.team for row in rows] == ["Køge-Nord", "Køge-Nord", "Køge-Nord+"]


def test_a_hash_in_a_bib_is_no_comment(tmp_path):
    text = "bib,name\n#,Ann\n#?,Bea\n#7,Cat\n#N/A,Dee\n# reserves\n# 9,Eve\n"
    rows, notes = read(tmp_path, text)
    assert [(row.bib, row.name) for row in rows] == [(None, "Ann"), (None, "Bea"), (7, "Cat"), (None, "Dee")]
    assert notes == ["took line 7 for a comment, as it starts with #"]


@pytest.mark.parametrize(
    "text", ["name,weight\nAnn,132\nBea,140", "name,weight\nAnn,132 lb\nBea,99lbs", "name,lbs\nAnn,132"]
)
def test_pounds_are_not_taken_for_kilograms(tmp_path, text):
    assert read(tmp_path, text)[0][0].mass_kg == pytest.approx(59.87, abs=0.01)


@pytest.mark.parametrize(
    "rows",
    [
        "Total,Ann,60\nTotal,Max,70\n,Average,65\n",
        "Total,Ann,60\nTotal,Max,70\nTotal:,,130\nMean,,65\n",
        "Total,Ann,60\nTotal,Max,70\n,Min,60\n,Max,70\n,Median,65\n",
        "Total,Ann,60\nTotal,Max,70\n\n,2 riders\n,Source: the club's site\n",
        "Total,Ann,60\nTotal,Team average,60\n,Max,70\n",
    ],
)
def test_totals_and_averages_do_not_race(tmp_path, rows):
    assert [row.name for row in read(tmp_path, "team,name,kg\n" + rows)[0]] == ["Ann", "Max"]


def test_a_spreadsheet_does_not_run_a_name(tmp_path):
    write_start_list(tmp_path / "riders.csv", [StartListRow(0, "=1+1", team="@home")])
    assert ",'=1+1,'@home," in (tmp_path / "riders.csv").read_text(encoding="utf-8-sig")


texts = st.text(st.sampled_from("aé中'\"=-#,;1 \t\n\r"), min_size=1, max_size=8).filter(
    lambda text: any(map(str.isalpha, text))
)
numbers = st.none() | st.floats(0, 1e5) | st.just(72.125)
riders = st.builds(
    StartListRow, st.just(0), texts, st.none() | st.integers(1, 9999), st.none() | texts, mass_kg=numbers
)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(riders, min_size=1, max_size=4, unique_by=lambda row: tuple(plain_words(row.team or ""))))
def test_a_written_list_reads_back_exactly(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "round-trip.csv"
    write_start_list(path, rows)
    assert [replace(row, line=0) for row in read_start_list(path)[0]] == rows


@pytest.mark.parametrize(
    "text",
    [
        "```csv\nname,kg\nAnn,60\nMax,70\n```",
        "name,kg\nAnn,60\nMax,70\n```\n",
        "Here they are:\n```\nname,kg\nAnn,60\n```\nAnd, as asked, one more:\n~~~\nMax,70\n~~~\nGood luck!",
    ],
)
def test_a_markdown_fence_and_the_prose_round_it_do_not_race(tmp_path, text):
    assert [row.name for row in read(tmp_path, text)[0]] == ["Ann", "Max"]
