from dataclasses import FrozenInstanceError, replace
from pathlib import Path

import pytest

from peloton import InputError, Order, Race, Scenario


@pytest.fixture(scope="module")
def finale():
    return Scenario.load("classic", last_km=14, riders=24)


def directed(scenario, director, **options):
    return Race(replace(scenario, directors={"borealis": director}), **options)


class AttackOnce:
    def __init__(self):
        self.gone = False

    def __call__(self, race):
        if race.riders[0].to_go_m < 6000 and not self.gone:
            self.gone = True
            return Order(race.riders[0].bib, "attack")
        return None


def test_a_director_that_only_watches_changes_nothing_and_sees_the_race_as_it_is(finale):
    views = []
    race = directed(finale, lambda view: views.append(view), record=True)
    assert race.run().results.equals(Race(finale).run().results)
    view = views[5]
    steps = race.telemetry().set_index("bib").loc[lambda rows: rows["time_s"] == view.time_s]
    assert {rider.bib: rider.distance_m for rider in view.riders} == steps["distance_m"][
        list(range(11, 19))
    ].to_dict()
    assert sorted(bib for group in view.groups for bib in group.bibs) == sorted(steps.index)
    assert view.groups[0].behind_s == 0
    assert views[-1].time_s - views[-2].time_s < views[2].time_s - views[1].time_s == 30
    with pytest.raises(FrozenInstanceError):
        view.riders[0].cp_w = 999


def test_the_gap_in_the_view_is_the_gap_on_the_road():
    views = []
    race = directed(Scenario.load("five-ahead"), lambda view: views.append(view))
    race.advance(race.time_s + 2)
    assert len(views[0].groups[0].bibs) == 5
    assert views[0].bunch.behind_s == pytest.approx(130, abs=3)


def test_its_orders_are_ridden_and_a_trigger_counts_once(finale):
    order = Order(12, "attack", at_m=5000)
    assert (
        directed(finale, lambda view: [order])
        .run()
        .results.equals(Race(replace(finale, orders=[order])).run().results)
    )


@pytest.mark.parametrize("director", [AttackOnce, AttackOnce()])
def test_each_race_and_fork_has_its_own_memory_wherever_it_stops(finale, director):
    whole, parts = directed(finale, director).run(), directed(finale, director)
    for until_s in (0.5, 31, 100.2, 301):
        parts.advance(until_s)
    assert not whole.results.equals(Race(finale).run().results)
    assert parts.fork().run().results.equals(whole.results)
    assert parts.run().results.equals(whole.results)


def test_the_director_in_the_manual_attacks_on_the_last_climb(finale, tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "directors.md").read_text(encoding="utf-8")
    (tmp_path / "tactics.py").write_text(manual.split("```python")[1].split("```")[0], encoding="utf-8")
    attacks = directed(finale, tmp_path / "tactics.py").run().events.query("kind == 'attack'")
    his_m = attacks["distance_m"][attacks["bibs"].str[0] == 11]
    assert pytest.approx(finale.course.climbs[-1].end_m - 400, abs=30) in his_m.tolist()


def test_a_file_starts_afresh_for_each_race(finale, tmp_path):
    (tmp_path / "once.py").write_text(
        "from peloton import Order\nleft = [Order(12, 'sit_up', power_w=90)]\n"
        "def lazy(race):\n    while left:\n        yield left.pop()\n"
    )
    scenario = replace(finale, directors={"Borealis": f"{tmp_path}/once.py:lazy"})
    first, second = (Race(scenario).run().results for _ in range(2))
    assert first.equals(second)
    assert first["bib"].iloc[-1] == 12


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (
            "def director(race):\n    return 1 / 0",
            r"Borealis failed at mine\.py, line 2, 0:01 .* seed 1: ZeroDivision",
        ),
        ("def director(race):\n    raise SystemExit", "SystemExit"),
        ("def director(race):\n    return 'attack'", "returned 'attack'; return a peloton.Order"),
        ("import peloton\ndef director(race):\n    return peloton.Order(1, 'sit_up')", "not in its team"),
        (
            "import peloton\ndef director(race):\n    return peloton.Order(11, 'fly')",
            "line 3.*task must be one of",
        ),
        ("def director(race)\n    pass", r"SyntaxError.*mine\.py, line 1"),
        ("def boss(race):\n    pass", "no function or class `director`"),
    ],
)
def test_a_director_that_fails_is_named_with_the_cause(finale, tmp_path, source, cause):
    (tmp_path / "mine.py").write_text(source)
    with pytest.raises(InputError, match=cause):
        directed(finale, tmp_path / "mine.py").run()
