import json

import pandas as pd
import pytest
from lxml import html

from peloton import Field
from peloton.analysis.stage_runs import StageRuns

SMALL = "--last-km 14 --riders 16"
MARKUP = "<script>alert(1)</script> $x^$ & Co"


@pytest.fixture
def peloton(peloton_command, monkeypatch, tmp_path):
    """With journals kept apart from the user's."""
    monkeypatch.setattr("peloton.analysis.runs.runner.user_cache_path", lambda name: tmp_path / "cache")
    return peloton_command


def test_the_command_that_a_batch_prints_races_the_run_again(peloton):
    line = f"batch classic {SMALL} --runs 3 --wind 4@90 --dry"
    best = json.loads(peloton(f"{line} --json")[1])["riders"][0]
    watch = peloton(line)[1].splitlines()[-1].partition(": peloton watch ")[2]
    again = json.loads(peloton(f"race {watch.removesuffix('N')} {best['seed']} --json")[1])
    assert again["results"][0]["bib"] == best["bib"]
    assert (again["weather"]["wind_mps"], again["weather"]["rain"]) == (4, False)


def test_the_report_stands_alone_and_names_stay_text(peloton, tmp_path):
    Field.load(riders=8).save(tmp_path / "field.csv")
    table = pd.read_csv(tmp_path / "field.csv").assign(team=MARKUP)
    table.assign(name="=" + table["name"]).to_csv(tmp_path / "field.csv", index=False)
    (tmp_path / "hill.csv").write_text("km,elevation\n0,0\n3,0\n5,200\n")
    (tmp_path / "road.toml").write_text(f'track = "hill.csv"\n[[climbs]]\nkm = 4.9\nname = "{MARKUP[24:]}"')
    (tmp_path / "day.toml").write_text(f'course = "road.toml"\nname = "{MARKUP}"\nstart = "23:55"')
    assert peloton("batch day.toml --field field.csv --runs 4 --report r.html --odds o.csv")[0] == 0
    page = html.fromstring((tmp_path / "r.html").read_text(encoding="utf-8"))
    assert page.findtext(".//h1") == MARKUP
    assert MARKUP in page.xpath("//td/text()")
    assert not page.xpath("//script | //link")
    assert {source[:18] for source in page.xpath("//@src | //@href")} == {"data:image/svg+xml"}
    assert page.xpath("//tr[td='Finish']/td[5]/text()")[0].startswith("00:")
    assert pd.read_csv(tmp_path / "o.csv")["name"].str.startswith("'=").all()


def test_ctrl_c_keeps_the_runs_even_with_no_file_named(peloton, monkeypatch, tmp_path):
    line, race, raced = f"batch classic {SMALL} --runs 6 --jobs 1 --json", StageRuns.__call__, []
    whole = peloton(line)[1]

    def until_interrupted(job, run):
        if run >= 4:
            raise KeyboardInterrupt
        return race(job, run)

    monkeypatch.setattr(StageRuns, "__call__", until_interrupted)
    code, _, errors = peloton(line)
    assert (code, "stopped after 4 races" in errors) == (130, True)
    monkeypatch.setattr(StageRuns, "__call__", lambda job, run: (raced.append(run), race(job, run))[1])
    raced.clear()
    assert peloton(line)[1] == whole
    assert raced == [4, 5]
    assert not list(tmp_path.glob("cache/*/*"))


def test_compare_gives_a_director_to_b_alone_and_keeps_its_prints_out_of_the_json(peloton, tmp_path):
    (tmp_path / "idle.py").write_text(
        "from peloton import Order\ndef director(race):\n    print('hello')\n"
        "    return [Order(rider.bib, 'sit_up', power_w=150) for rider in race.riders]\n"
    )
    line = f"compare classic classic {SMALL} --runs 10 --director-b Altura=idle.py"
    found = json.loads(peloton(f"{line} --json -o c.csv")[1])
    top_ten = next(row for row in found["teams"] if (row["team"], row["measure"]) == ("Altura", "top_ten"))
    assert (top_ten["a"], top_ten["focus"], found["noise"]) == (1, True, False)
    assert len(pd.read_csv(tmp_path / "c.csv")) == sum(
        len(found[kind]) for kind in ("race", "riders", "teams")
    )
    assert (
        "The difference is"
        in peloton(f"compare classic classic {SMALL} --runs 1 --director-b Altura=idle.py")[1]
    )


def test_a_sweep_prints_and_plots_its_grid(peloton, tmp_path):
    line = f"sweep classic {SMALL} --runs 2 --vary wind=0:0.3:0.1 --vary 2.cp_w=350,400"
    code, output, _ = peloton(f"{line} -o s.svg -o s.parquet")
    assert (code, "Mean place" in output) == (0, True)
    assert pd.read_parquet(tmp_path / "s.parquet")["wind_mps"].unique().tolist() == [0, 0.1, 0.2, 0.3]
    assert (tmp_path / "s.svg").stat().st_size > 10_000


def test_attack_tries_the_climb_and_the_last_kilometres(peloton, tmp_path):
    line = f"attack classic {SMALL} --rider 5 --runs 1"
    found = json.loads(peloton(f"{line} --json -o a.svg")[1])
    assert {"Steile Steen, at the foot", "1 km to go", "no order"} <= {
        row["place"] for row in found["places"]
    }
    assert len(found["confirmation"]) == 3
    assert not found["confirmed"]
    assert "On fresh seeds, 4 races each" in peloton(f"{line} --at-km 3")[1]


def test_a_tour_prints_its_classifications_or_its_odds(peloton, tmp_path):
    (tmp_path / "hill.csv").write_text("km,elevation\n0,0\n3,0\n5,200\n")
    (tmp_path / "two.toml").write_text(
        'stages = [{course = "hill.csv", team_trial = true}, {course = "hill.csv"}]'
    )
    line = "tour two.toml --riders 16"
    once, odds = (json.loads(peloton(f"{line} {more} --json")[1]) for more in ("", "--runs 1"))
    assert len(once["stages"]) == 2
    assert odds["riders"][0]["bib"] == once["standings"][0]["bib"]
    told = peloton(f"{line} --stage 2 --save day.race")[1]
    assert all(word in told for word in ("km left", "team time trial", "Overall", "Points", "Teams"))
    assert (tmp_path / "day.race").exists()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("batch flat --runs 0", "number of runs"),
        ("batch flat --jobs 0", "number of jobs"),
        ("batch flat --report r.pdf", "r.pdf"),
        ("batch flat -o nowhere/r.parquet", "no folder"),
        ("batch mine.csv --odds mine.csv", "is the file being read"),
        ("sweep flat --vary wind=1 --field mine.csv -o mine.csv", "is the file being read"),
        ("batch flat --director tactics.py", "TEAM=FILE.py"),
        ("batch flat --director Altura=tactics.py", "tactics.py: cannot be read"),
        ("sweep flat --vary wind=5:0:1", "FROM:TO:STEP"),
        ("sweep flat --vary wind=1 -o s.bmp", "s.bmp"),
        ("attack flat --rider Nobody", "not a rider"),
        ("attack time-trial --rider 1", "time trial"),
        ("attack five-ahead --rider 1 --at-km 20", "from 110"),
        ("tour nothing.toml", "one-week"),
    ],
)
def test_bad_input_is_refused_before_any_race(peloton, tmp_path, line, cause):
    (tmp_path / "mine.csv").write_text("mine")
    code, _, errors = peloton(line)
    assert code == 2
    assert cause in errors


def test_the_commands_print_what_a_stage_does_to_the_standings(peloton, tmp_path):
    (tmp_path / "gc.csv").write_text("name,gap\nTornavini,0\nMorlach,0:05")
    (tmp_path / "game.csv").write_text("rank,points\n1,10")
    (tmp_path / "plan.toml").write_text(
        'course = "classic"\n[[teams]]\nname = "Altura"\norders = "mark Tornavini"'
    )
    day = f"classic {SMALL} --standings gc.csv"
    for line, said in {
        f"race {day} --rival Morlach": "Won on Lenz Morlach",
        f"batch {day} --runs 2 --points game.csv --head-to-head '1 vs Tornavini'": "Overall tonight",
        f"compare plan.toml {day} --runs 2": "time won on Nino Tornavini",
        f"attack {day} --rider 1 --runs 1 --at-km 3 --goal time -o a.svg": "on Nino Tornavini",
        f"sweep {day} --runs 1 --vary Morlach.punch=40,90": "Overall lead",
    }.items():
        code, output, errors = peloton(line)
        assert (code, said in output) == (0, True), errors
