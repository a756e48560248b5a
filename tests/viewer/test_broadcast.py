"""What is shown and when, with no OpenGL."""

import math
import time
from dataclasses import replace

import numpy as np
import pytest

from peloton import Race, Scenario
from peloton.race.recorded.recorder import record_race
from peloton.race.recorded.recording import Event
from peloton.ride.ghost import Ghost
from peloton.viewer.graphics.lettering import Lettering
from peloton.viewer.race.broadcast import Broadcast
from peloton.viewer.race.cameras.angles import Angle
from peloton.viewer.race.cameras.auto_camera import QUIET_RATE, AutoCamera
from peloton.viewer.race.overlays import OVERLAYS
from peloton.viewer.race.screen import Screen
from peloton.viewer.race.search import find
from peloton.viewer.race.team_car import TeamCar


def hear_orders(broadcast, frame_s):
    while broadcast.awaiting_order:
        time.sleep(0.005)
        broadcast.play(frame_s)


def finishers(recording):
    return [(row.bib, row.time_s) for row in recording.sheet if row.rank]


def test_the_director_hurries_through_quiet_road_and_shows_the_line_in_real_time(recording):
    broadcast, paces, line_s = Broadcast(recording), {}, recording.finish_s.min()
    while broadcast.dialog != "result":
        broadcast.play(0.1)
        paces[broadcast.time_s] = 1 if broadcast.replaying else broadcast.pace
    assert max(paces.values()) == QUIET_RATE
    assert {pace for time_s, pace in paces.items() if line_s - 8 < time_s < line_s + 3} == {1}
    for shot in broadcast.auto_camera.shots:
        assert any(shot.start_s <= time_s <= shot.end_s for time_s in paces), "it leapt over a shot"
    broadcast.seek(100)
    assert broadcast.dialog is None


@pytest.mark.parametrize("rate", [1, 60, 600])
def test_the_camera_keeps_a_chosen_rider_in_the_middle(recording, rate):
    broadcast = Broadcast(recording)
    broadcast.select(5)
    broadcast.rate, broadcast.width_m = rate, 40
    broadcast.seek(60)
    for _ in range(40):
        broadcast.play(1 / 60)
        view, moment = broadcast.follow_camera.view, broadcast.moment
        spot, _ = view.project(broadcast.stage.line.place(moment.distance_m[5]))
        assert abs(spot - view.frame.centre) < 100


def test_orders_repeat_exactly_whatever_the_frame_rate_and_from_a_scenario_file(
    scenario, recording, tmp_path
):
    watched = []
    for frame_s in (0.01, 0.25):
        broadcast = Broadcast(recording, TeamCar(scenario, 1))
        for time_s, rider, task in (
            (500, 3, "attack"),
            (200.4, 9, "attack"),
            (300, 17, "chase"),
            (300, 18, "sit_in"),
        ):
            broadcast.seek(time_s)
            broadcast.select(rider)
            broadcast.order(task)
            if rider != 17:
                hear_orders(broadcast, frame_s)
        watched.append(broadcast.recording)
    car = broadcast.team_car
    assert [order.at_s for order in car.orders] == [203, 302, 302], "going back undoes a later order"
    plans = tmp_path / "plans.toml"
    plans.write_text(f'course = "flat"\nlast_km = 12\nriders = 32\n{car.as_plans()}')
    again = record_race(Race(Scenario.load(plans, weather=scenario.weather)))
    assert finishers(again) != finishers(recording)
    for other in watched:
        assert other.events == again.events
        assert all((other.channels[name] == channel).all() for name, channel in again.channels.items())


def test_orders_that_make_no_sense_are_refused(scenario, recording):
    broadcast = Broadcast(recording, TeamCar(scenario, 1))
    broadcast.select(next(at for at, rider in enumerate(recording.riders) if rider.leader))
    broadcast.order("go_back")
    assert "is the leader" in broadcast.notice.text
    broadcast.seek(math.inf)
    broadcast.order("attack")
    assert "not in the race" in broadcast.notice.text
    assert not broadcast.team_car.orders
    replay = Broadcast(recording)
    replay.order("attack")
    assert "replay" in replay.notice.text


def test_a_rider_is_found_whatever_the_case_and_accents(recording):
    broadcast, rider = Broadcast(recording), recording.riders[11]
    assert (
        find(broadcast, rider.name.upper().replace("E", "É"))[0] == find(broadcast, str(rider.bib))[0] == 11
    )
    assert {recording.riders[at].team for at in find(broadcast, rider.team)} == {rider.team}
    assert find(broadcast, "bunch")[0].main


def test_a_ghost_is_timed_against_the_head_of_the_race(recording):
    ghost = Ghost("Sunday", recording.time_s + 90, recording.head_m, ())
    broadcast = Broadcast(recording, ghost=ghost)
    broadcast.follow_ghost()
    broadcast.seek(400)
    assert broadcast.follow_camera.along_m == pytest.approx(recording.head_m[recording.frame_at(310)], abs=1)
    assert {"Ghost", "Sunday", "+1:30"} <= {*Screen(broadcast, 1280, 720).words}


@pytest.mark.parametrize(
    ("source", "options"),
    [
        ("mountain", {"last_km": 4, "riders": 1}),
        ("classic", {"last_km": 25, "riders": 9}),
        ("circuit", {"last_km": 0.1, "riders": 3}),
        ("time-trial", {"last_km": 2, "riders": 5}),
    ],
)
def test_any_moment_of_any_race_can_be_drawn_at_any_zoom(source, options):
    recording, random = record_race(Race(Scenario.load(source, **options))), np.random.default_rng(1)
    broadcast = Broadcast(recording)
    screen = Screen(broadcast, 900, 700)
    for share in [0, 1, *random.random(8)]:
        broadcast.leave_to_director()
        broadcast.overlay = random.choice([*OVERLAYS])
        broadcast.dialog = random.choice([None, "help", "search", "teams", "result"])
        if random.random() < 0.5:
            broadcast.pick_team(int(random.integers(len(recording.riders))))
        broadcast.angle = random.choice([*Angle])
        broadcast.width_m = random.choice([None, 2.5 * 10 ** random.uniform(0, 4.5)])
        broadcast.seek(share * recording.time_s[-1])
        passes = screen.compose().passes
        assert "Director" in screen.words
        for take, overlay in passes:
            assert np.isfinite(take.view.matrix).all()
            for mesh in take.lasting + take.passing:
                assert np.isfinite(
                    mesh.vertices.ravel().view(np.float32).reshape(mesh.vertices.size, -1)[:, :6]
                ).all()
            for drawing in (drawing for layer in overlay.layers for drawing in layer):
                assert np.isfinite(np.frombuffer(drawing.packed[0], np.float32).reshape(-1, 3)[:, :2]).all()


def test_a_full_sheet_of_letters_starts_afresh():
    lettering = Lettering()
    lines = [lettering.line(f"{'W' * 8}{chr(letter)}", 300, True) for letter in range(65, 91)]
    assert lettering.edition > 0
    _, _, width, height, left, top = lines[-1].pieces[0].astype(int)
    alone = Lettering()
    alone.line("WWWWWWWWZ", 300, True)
    assert (lettering.sheet[top : top + height, left : left + width] == alone.sheet[:height, :width]).all()


def test_the_highlights_show_the_move_that_won(recording):
    winner = recording.riders[int(recording.finish_s.argmin())]
    clear = Event(40.0, 400.0, "clear", (winner.bib,), "", False)
    shots = AutoCamera(replace(recording, events=(clear,))).highlights(1)
    assert any(shot.start_s < 40 < shot.end_s and recording.riders[shot.subject] is winner for shot in shots)


@pytest.mark.parametrize(
    ("task", "reason", "card"),
    [
        ("wait_to_sprint", "to_wait_for_the_sprint", "Wait to sprint"),
        ("hunt_points", "to_take_the_points", "Hunt points"),
        ("ride_in_the_train", "to_launch_his_sprinter", "Ride in the train to launch his sprinter"),
        ("fetch_bottles", "to_fetch_bottles", "Fetch bottles"),
        ("carry_bottles", "with_bottles_for_his_team", "Carry bottles"),
        ("set_tempo", "to_close_a_move_his_team_missed", "Set tempo to close a move his team missed"),
        ("take_a_tow", "behind_the_car", "Take a tow behind the car"),
    ],
)
def test_a_riders_card_says_whole_and_once_what_he_does_and_why(recording, task, reason, card):
    tasks, reasons = (task,) * len(recording.tasks), (reason,) * len(recording.reasons)
    broadcast = Broadcast(replace(recording, tasks=tasks, reasons=reasons))
    broadcast.overlay = "task"
    broadcast.pick_team(0)
    broadcast.seek(60)
    words = Screen(broadcast, 1280, 720).words
    at = words.index(task.replace("_", " ").capitalize())
    assert " ".join(words[at : at + 2]).strip() == card
    assert task.replace("_", " ") in words, "the team's panel has it whole"
    assert ("Other" in words) == (task not in recording.tasks), "the key explains an unknown task's colour"
