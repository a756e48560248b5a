"""Against a real scheduler and real worker processes, on loopback."""

import socket
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import replace

import pytest
from distributed import Client, LocalCluster

import peloton
from peloton import InputError
from peloton.analysis.runs import cluster


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    """The scheduler's address and two workers, which start in a folder of their own."""
    with ExitStack() as stack:
        address = stack.enter_context(
            LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0", silence_logs=50)
        ).scheduler_address
        command = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--host", "127.0.0.1"]
        command += ["--nthreads", "1", "--no-nanny", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        workers = []
        for _ in range(2):
            workers.append(
                stack.enter_context(subprocess.Popen(command, cwd=tmp_path_factory.mktemp("worker")))
            )
            stack.callback(workers[-1].kill)
        with Client(address) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, workers


def test_the_rows_are_the_local_ones_even_with_a_worker_killed(finale, dask, monkeypatch):
    monkeypatch.setattr(cluster, "_MOST_RUNS_A_TASK", 2)
    address, workers = dask

    def kill_one(done, total):
        if done == 5:
            workers[0].kill()

    remote = peloton.batch(finale, runs=30, scheduler=address, progress=kill_one)
    assert workers[0].wait(10) != 0
    assert remote.equals(peloton.batch(finale, runs=30))


def test_a_director_travels_with_the_job_and_its_failure_loses_no_run(finale, dask, tmp_path):
    file, path = tmp_path / "tactics.py", tmp_path / "runs.parquet"
    file.write_text("def director(race):\n    return {True: None}[race.weather.wind_mps != WIND]\n")
    wind_mps = peloton.Race(finale, seed=4).weather.wind_mps
    file.write_text(file.read_text().replace("WIND", str(wind_mps)))
    scenario = replace(finale, directors={"Altura": file})
    file.unlink()
    with pytest.raises(InputError, match=r"Altura failed at tactics\.py, line 2.*seed 4: KeyError"):
        peloton.batch(scenario, runs=5, output=path, scheduler=dask[0])
    told = []
    peloton.batch(scenario, runs=3, output=path, progress=lambda done, total: told.append(done))
    assert told == [3]


def test_a_worker_with_another_engine_is_refused(finale, dask, monkeypatch):
    submit = Client.submit

    def as_if_older(client, task, *arguments, **options):
        return submit(
            client, task, *(("older" if isinstance(one, str) else one) for one in arguments), **options
        )

    monkeypatch.setattr(Client, "submit", as_if_older)
    with pytest.raises(InputError, match="same Peloton on every worker"):
        peloton.batch(finale, runs=2, scheduler=dask[0])


def test_an_unreachable_scheduler_is_named(finale, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_S", 0.2)
    with socket.socket() as taken:
        taken.bind(("127.0.0.1", 0))  # ours, and not listening
        address = f"tcp://127.0.0.1:{taken.getsockname()[1]}"
        with pytest.raises(InputError, match=f"no Dask scheduler answers at {address}"):
            peloton.batch(finale, runs=1, scheduler=address)
