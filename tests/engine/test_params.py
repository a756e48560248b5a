import re
from dataclasses import replace
from pathlib import Path

import pytest

import peloton
from peloton import InputError, Race, Scenario
from peloton.engine import step
from peloton.engine.params.catalogue import check_params


@pytest.fixture(scope="module")
def trial():
    return Scenario.load("time-trial", last_km=5, riders=8)


def test_every_parameter_has_a_unit_a_meaning_an_origin_and_a_value_in_its_range():
    listed = peloton.parameters()
    assert listed[["unit", "meaning", "origin"]].map(bool).all(axis=None)
    check_params(listed["value"].to_dict())


def test_every_parameter_is_read_somewhere():
    source = "".join(path.read_text(encoding="utf-8") for path in Path(peloton.__file__).parent.rglob("*.py"))
    read = set(re.findall(r"\.(\w+)", source))
    assert [name for name in peloton.parameters().index if name.split(".")[1] not in read] == []


def test_a_parameter_changes_the_race_with_no_recompile(trial):
    usual_s = Race(trial).run().winner_time_s
    compiled = len(step.advance.signatures)
    assert Race(replace(trial, parameters={"road.asphalt_crr": 0.006})).run().winner_time_s > 1.01 * usual_s
    assert len(step.advance.signatures) == compiled


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"road.asphalt": 0.004}, "did you mean road.asphalt_crr"),
        ({"road.asphalt_crr": 4}, "must be from 0.002 to 0.008"),
        ({"road.asphalt_crr": "low"}, "must be like 0.0033"),
        ({"road.headway_s": 0.1}, r"must be like \(0.03, 0.12\)"),
        ({"road.headway_s": [0.1, [0.2]]}, "must be like"),
        ({"road.headway_s": (0.1, 0.1)}, "must differ"),
        ({"mishaps.pile_up_lanes": 1.5}, "whole number"),
    ],
)
def test_a_wrong_parameter_is_refused_by_name(trial, changes, cause):
    with pytest.raises(InputError, match=cause):
        replace(trial, parameters=changes)


def test_a_scenario_file_sets_parameters_and_switches(tmp_path):
    lines = [
        'course = "flat"',
        "last_km = 20",
        "mishaps = false",
        "[parameters]",
        "mishaps.crash_every_s = 1e4",
    ]
    (path := tmp_path / "day.toml").write_text("\n".join(lines))
    safe = Scenario.load(path)
    assert "crash" not in set(Race(safe).run().events.kind)
    assert (Race(replace(safe, mishaps=True)).run().events.kind == "crash").sum() > 5


def test_without_form_or_mishaps_a_time_trial_is_the_same_for_every_seed(trial):
    calm = peloton.Weather(wind_mps=0, temperature_c=20, rain=False)
    usual = replace(trial, weather=calm, mishaps=False, form=False)
    one, two = (Race(usual, seed=seed).run().results.set_index("bib").time_s for seed in (1, 2))
    assert one.to_numpy() == pytest.approx(two[one.index].to_numpy(), rel=0.002)
