"""The stages of a step, each called alone as plain Python."""

import json
import os
import subprocess
import sys

import pytest

from peloton import Race, Scenario, Weather
from peloton.engine import orders
from peloton.engine.enums import Mishap, Priority, Reason, Task
from peloton.engine.groups import observe_groups, update_road_list
from peloton.engine.incidents.mishaps import strike
from peloton.engine.packs import find_packs
from peloton.engine.records import record
from peloton.engine.riders.columns import read_all_back
from peloton.engine.riders.fatigue import tire_riders
from peloton.engine.riders.motion import move_pack
from peloton.engine.riders.steering import steer_pack
from peloton.engine.riders.wishes import make_wish
from peloton.engine.state import Order


@pytest.fixture
def line():
    """Four riders in single file on a flat road, the last of them a hundred metres off the back."""
    race = Race(Scenario.load("flat", last_km=10, riders=4, weather=Weather(wind_mps=0)))
    model, state = race.model, race.state
    state.riders["distance_m"], state.riders["speed_mps"] = [1000, 997.5, 995, 895], 12
    state.riders["lane"] = state.riders["offset_m"] = 0
    update_road_list(model, state)
    observe_groups(model, state)
    state.race.thorough = True
    tire_riders(model, state)
    return model, state


def test_open_road_parts_two_groups(line):
    _, state = line
    assert state.riders["group"].tolist() == [0, 0, 0, 1]
    assert state.riders["place"].tolist() == [0, 1, 2, 0]


def test_work_wears_a_rider_down(line):
    model, state = line
    fresh_w = state.riders["cp_w"].copy()
    state.riders["wear_j"] = 45_000 * state.riders["body_kg"]
    tire_riders(model, state)
    assert state.riders["cp_w"] / fresh_w == pytest.approx(1 - 0.06 * state.riders["fragility"])


def test_followers_find_the_wheel_ahead_and_need_less_power_there(line):
    model, state = line
    for index in range(4):
        orders.assign(state.riders[index], Priority.ROUTINE, Task.SIT_IN, Reason.TO_SAVE_HIS_LEGS, 0.8)
        make_wish(model, state, index)
    find_packs(model, state)
    for pack in state.packs[: state.race.packs]:
        steer_pack(model, state, pack)
        move_pack(model, state, pack)
    read_all_back(state)
    assert state.riders["guide"].tolist() == [-1, 0, 1, -1]
    assert state.riders[3].exposure == state.riders[0].exposure > state.riders[1].exposure
    assert state.riders[1].power_w < state.riders[0].power_w


def test_a_stronger_order_stands_whichever_comes_first(line):
    _, state = line
    given = [(Priority.ROUTINE, Task.SIT_IN), (Priority.FINISH, Task.LEAD_OUT), (Priority.PACE, Task.CHASE)]
    for index, sequence in enumerate([given, given[::-1]]):
        for priority, task in sequence:
            orders.assign(state.riders[index], priority, task, Reason.TO_WIN, 1.0)
        assert state.riders[index].task == Task.LEAD_OUT


def test_a_users_order_outranks_an_attack_until_it_runs_out_and_a_crash_outranks_both(line):
    model, state = line
    race, rider = state.race, state.riders[0]
    orders.command(race, rider, record(Order, until_m=1e9), Task.SIT_ON, 0.0, 60.0)
    assert not orders.commit(race, rider, Task.ATTACK, Reason.TO_WIN, 40)
    race.time_s += 60
    assert orders.commit(race, rider, Task.ATTACK, Reason.TO_WIN, 40)
    strike(model, state, rider, Mishap.CRASH)
    orders.command(race, rider, record(Order, until_m=1e9), Task.SIT_ON, 0.0, 60.0)
    assert rider.task == Task.STOP


def test_the_whole_engine_races_as_plain_python_and_gives_the_same_result():
    race = "peloton.Race(peloton.Scenario.load('flat', last_km=1.5, riders=6)).run().results"
    script = f"import peloton; print({race}[['bib', 'time_s']].values.tolist())"
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    plain = subprocess.run(
        [sys.executable, "-W", "error::RuntimeWarning", "-c", script],
        env=environment,
        capture_output=True,
        text=True,
        check=True,
    )
    compiled = Race(Scenario.load("flat", last_km=1.5, riders=6)).run().results
    assert json.loads(plain.stdout) == compiled[["bib", "time_s"]].to_numpy().tolist()
