import datetime
import json
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from peloton.base.errors import InputError
from peloton.base.text import clock
from peloton.formats.racing.points_tables import read_scale
from peloton.formats.racing.results import read_classification, read_results

HEADER = "race,date,rank,name,time\n"


def read(tmp_path, text, name="results.csv"):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return read_results(tmp_path / name)[0]


@pytest.mark.parametrize(
    "times",
    [
        ["4:10:00", "4:10:00", "4:11:05", "4:11:05"],
        ["4:10:00", "s.t.", "1:05", "s.t."],
        ["4:10:00", '",,"', "+1:05", '""""'],
        ["4h 10' 00''", "+ 0:00", "+ 00h 01' 05''", "m.t."],
        ["15000", "0", "65", "65"],
    ],
)
def test_times_and_gaps_are_one_however_they_are_written(tmp_path, times):
    lines = [f"Spring,2025-03-04,{at + 1},Rider {'ABCD'[at]},{time}\n" for at, time in enumerate(times)]
    rows = read(tmp_path, HEADER + "".join(lines))
    assert rows["gap_s"].tolist() == [0, 0, 65, 65]
    assert rows["winner_time_s"][0] == 15_000


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.lists(st.integers(0, 900), min_size=1, max_size=8), st.booleans(), st.randoms())
def test_gaps_come_back_from_rows_in_any_order(gaps_s, whole, random):
    gaps_s = [0, *sorted(gaps_s)]
    rows = [
        {"rank": at + 1, "name": f"R{at}", "time": clock(gap_s + 9000 * (whole or not at))}
        for at, gap_s in enumerate(gaps_s)
    ]
    random.shuffle(rows)
    found, _ = read_results(pd.DataFrame(rows).assign(race="Spring", date="2025-03-04"))
    assert found["gap_s"].tolist() == gaps_s


def test_those_who_did_not_finish_have_no_place(tmp_path):
    rows = read(tmp_path, HEADER + "A,2025-03-04,1st,Ann,1:00:00\n,,DNF,Bea,\n,,,Cat,DNS\n,,2.,Dot,+1 lap\n")
    assert dict(zip(rows["name"], rows["status"], strict=True)) == {
        **{"Ann": "finished", "Dot": "finished", "Bea": "DNF", "Cat": "DNS"}
    }
    assert rows["race_number"].nunique() == 1
    np.testing.assert_equal(rows["rank"].to_numpy(), [1, 2, np.nan, np.nan])


@pytest.mark.parametrize(
    "day", ["2025-03-14", "14/03/2025", "3/14/25", "14.3.2025", "14 March 2025", "45730"]
)
def test_dates_are_read_in_any_clear_spelling(tmp_path, day):
    assert read(tmp_path, f"{HEADER}A,{day},1,Ann,\n")["date"][0].date() == datetime.date(2025, 3, 14)


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ("A,03/04/2025,1,Ann,", "day or month first"),
        ("A,14 March,1,Ann,", "no date with its year"),
        ("A,2025-03-04,first,Ann,", "no place"),
        ("A,2025-03-04,1,Ann,soon", "not a time"),
        ("A,2025-03-04,1,,", "no name"),
    ],
)
def test_a_cell_in_doubt_is_refused_with_its_line(tmp_path, row, said):
    with pytest.raises(InputError, match=f"line 2: .*{said}"):
        read(tmp_path, f"{HEADER}{row}\n")


def test_minutes_that_a_spreadsheet_took_for_hours_are_refused(tmp_path):
    lines = [f"A,2025-03-04,{at + 1},Rider {name},00:{7 * at:02}:00\n" for at, name in enumerate("BCDEFG")]
    with pytest.raises(InputError, match="hours and minutes"):
        read(tmp_path, HEADER + "".join(lines))


def test_a_team_copied_into_the_name_is_taken_off(tmp_path):
    rows = read(tmp_path, "Rnk\tRider\tTeam\n1\tROUX BéaOak Racing\tOak Racing\n", "2025-03-04.txt")
    assert rows["name"].tolist() == ["ROUX Béa"]


def test_two_races_under_one_name_and_date_are_refused(tmp_path):
    lines = [f"A,2025-03-04,{at % 3 + 1},Rider {name},\n" for at, name in enumerate("BCDEFG")]
    with pytest.raises(InputError, match="two podiums"):
        read(tmp_path, HEADER + "".join(lines))


def test_a_folder_of_procyclingstats_tables_is_read_as_it_comes(tmp_path):
    table = [
        {"rider_name": "VAN DAM Ann", "team_name": "Oak", "rank": 1, "status": "DF", "time": "0:31:10"},
        {"rider_name": "ROUX Béa", "team_name": "Elm", "rank": 2, "status": "DF", "time": "0:31:22"},
        {"rider_name": "KOCH Cat", "team_name": "Elm", "rank": None, "status": "DNF", "time": None},
    ]
    page = {"date": "2025-03-05", "distance": 25.3, "stage_type": "ITT", "profile_icon": "p2"}
    (tmp_path / "trial.json").write_text(json.dumps(page | {"results": table, "gc": []}))
    pd.DataFrame(table).to_csv(tmp_path / "2025-03-04 spring.csv")
    (tmp_path / "starters.csv").write_text("name,team\nAnn,Oak\n")
    rows, notes = read_results(tmp_path)
    assert rows["date"].dt.day.tolist() == [4, 4, 4, 5, 5, 5]
    np.testing.assert_equal(rows["gap_s"].to_numpy(), [0, 12, np.nan] * 2)
    assert rows.loc[3, ["kind", "profile_class", "distance_m"]].tolist() == ["itt", 2, 25_300]
    assert "starters.csv" in notes[-1]


def write_workbook(path, sheets):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'.format
    content = ""
    for name, rows in sheets.items():
        body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
        content += f'<table:table table:name="{name}">{body}</table:table>'
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f"<office:spreadsheet>{content}</office:spreadsheet>")


def test_any_table_may_be_a_spreadsheets_first_sheet(tmp_path):
    game = [("Rank", "Points"), (1, 50), ("2-3", 20)]
    write_workbook(tmp_path / "game.ods", {"Rules": game, "Last year": game[:2]})
    assert read_scale(tmp_path / "game.ods") == ({1: 50, 2: 20, 3: 20}, {}, [])


def test_a_spreadsheet_is_read_sheet_by_sheet(tmp_path):
    sheets = {"2025-03-04": [("Pos", "Rider"), (1, "Ann")], "2025-03-11": [("Pos", "Rider"), (1, "Bea")]}
    write_workbook(tmp_path / "league.ods", sheets)
    rows, _ = read_results(tmp_path / "league.ods")
    assert list(zip(rows["name"], rows["date"].dt.day, strict=True)) == [("Ann", 4), ("Bea", 11)]


def test_standings_need_no_race_or_place(tmp_path):
    (tmp_path / "gc.csv").write_text("Rider;Gap\nAnn;-\nBea;1:10\nCat;s.t.\n")
    assert read_classification(tmp_path / "gc.csv")[0]["gap_s"].tolist() == [0, 70, 70]
