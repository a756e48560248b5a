"""Runs on Dask. A job travels whole and records come back as bytes, so workers need no shared disk."""

import io
import logging
import math
import pickle
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from typing import Any, cast

from peloton.analysis.runs.identity import engine_version
from peloton.analysis.runs.job import Finished, Job, Runs
from peloton.base.errors import InputError
from peloton.course.surroundings import Surroundings

_CONNECT_S = 5.0
_WORKERS_WAIT_S = 120.0  # with no worker at all, before giving up
_LOOK_S = 2.0
_TASK_S = 2.0  # of racing in one task: long against its overhead, and little to lose
_MOST_RUNS_A_TASK = 256
_TASKS_A_THREAD = 2  # one under way, and one ready to follow it
_KEPT = "The finished runs are kept, and the same command goes on from them"


@contextmanager
def connect(address: str) -> Iterator[Callable[[Job, Runs], Finished]]:
    """Connect to a Dask scheduler, and give a function that does the runs of a job there."""
    try:
        from distributed import Client
        from distributed.utils import silence_logging_cmgr
    except ImportError:
        raise InputError(
            "--scheduler needs Dask; install it with: pip install 'peloton-sim[cluster]'"
        ) from None
    if not address.strip():
        raise InputError("--scheduler needs an address, such as tcp://127.0.0.1:8786")
    try:
        client = Client(address, timeout=_CONNECT_S)
    except (OSError, ValueError, AssertionError) as error:
        raise InputError(
            f"no Dask scheduler answers at {address} ({error}); start one with `dask scheduler`, "
            "and give the address that it prints"
        ) from error
    with silence_logging_cmgr(logging.CRITICAL):  # Dask logs a traceback for what is explained here
        try:
            yield partial(_on_cluster, client, address)
        finally:
            with suppress(OSError):
                client.close(timeout=_CONNECT_S)


def race_some(job: bytes, engine: str, runs: list[int]) -> tuple[list[tuple[int, bytes]], float, str]:
    """A worker's task. Gives the records, the time that the last took, and any reason for stopping."""
    if engine_version() != engine:
        versions = f"engine {engine_version()}, and this is {engine}"
        return [], 0.0, f"a worker has {versions}; install the same Peloton on every worker"
    race, records, run_s = _unpacked(job), [], 0.0
    try:
        for run in runs:
            started_s = time.perf_counter()
            records.append((run, race(run).tobytes()))
            run_s = time.perf_counter() - started_s
    except InputError as error:
        return records, run_s, str(error)
    return records, run_s, ""


def _on_cluster(client: Any, address: str, job: Job, runs: Runs) -> Finished:
    from distributed import KilledWorker

    try:
        yield from _share_out(client, address, job, runs)
    except KilledWorker as error:
        raise InputError(f"{address}: workers keep dying; see their logs. {_KEPT}") from error
    except ImportError as error:
        raise InputError(f"{address}: the cluster lacks a module ({error}); install it there") from error
    except (OSError, CancelledError) as error:
        raise InputError(f"{address}: the scheduler has gone away. {_KEPT}") from error


def _share_out(client: Any, address: str, job: Job, runs: Runs) -> Finished:
    """Keep two tasks waiting for each thread of each worker, and give their records as they end.

    Left to itself, Dask sends a few tasks all to the worker that holds the job, and the others stand idle.
    """
    from distributed import wait

    if not len(runs):
        return
    # As a task and not scattered data, so that it outlives the worker that holds it.
    shared = client.submit(bytes, _packed(job), pure=False)
    pending: dict[Any, str] = {}  # each task, and the worker that it is meant for
    run_s, looked_s, failure = _TASK_S, -math.inf, ""
    while pending or (len(runs) and not failure):
        if time.monotonic() > looked_s + _LOOK_S:
            workers, looked_s = _wait_for_workers(client, address), time.monotonic()
        slots = Counter({worker: _TASKS_A_THREAD * threads for worker, threads in workers.items()})
        for worker in _in_turns(slots - Counter(pending.values())):
            if len(runs) and not failure:
                size = _task_size(len(runs), slots.total(), run_s)
                some, runs = runs[:size].tolist(), runs[size:]
                where = {"workers": [worker], "allow_other_workers": True}
                task = client.submit(race_some, shared, engine_version(), some, pure=False, **where)
                pending[task] = worker
        with suppress(TimeoutError):
            wait(list(pending), timeout=_LOOK_S, return_when="FIRST_COMPLETED")
        for future in sorted((f for f in pending if f.done()), key=lambda f: f.status != "finished"):
            try:
                records, run_s, stopped = future.result(timeout=_LOOK_S)
            except TimeoutError:
                continue  # its worker has just died, and Dask runs it again
            del pending[future]
            yield from records
            failure = failure or stopped
    if failure:
        raise InputError(failure)


def _in_turns(free: Counter[str]) -> Iterator[str]:
    """Each worker as often as it has room, but all once before any twice."""
    for turn in range(max(free.values(), default=0)):
        yield from (worker for worker, room in free.items() if room > turn)


def _task_size(runs_left: int, slots: int, run_s: float) -> int:
    """Tasks are long while much is left, and shrink toward the end, so that all workers end together."""
    return math.ceil(min(_TASK_S / max(run_s, 1e-3), runs_left / slots, _MOST_RUNS_A_TASK))


@lru_cache(maxsize=1)
def _unpacked(job: bytes) -> Job:
    """A worker keeps the job from task to task, with all that the job has worked out about its course."""
    return cast(Job, pickle.loads(job))


def _packed(job: Job) -> bytes:
    """Without the maps and rasters that its courses were made from. A director may be a lambda."""
    import cloudpickle

    class Packer(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, thing: object) -> Any:
            return (Surroundings, ()) if isinstance(thing, Surroundings) else super().reducer_override(thing)

    packed = io.BytesIO()
    try:
        Packer(packed).dump(job)
    except (pickle.PicklingError, TypeError) as error:
        raise InputError(f"a director holds something that cannot be sent to a cluster: {error}") from error
    return packed.getvalue()


def _wait_for_workers(client: Any, address: str) -> dict[str, int]:
    """The number of threads of each worker, by its address, once there is any."""
    for look in range(round(_WORKERS_WAIT_S / _LOOK_S)):
        if client.status != "running":
            raise ConnectionError
        if threads := client.nthreads():
            return dict(threads)
        if look == 1:
            logging.getLogger("peloton").warning(
                "Waiting for a worker: `dask worker %s` starts one.", address
            )
        time.sleep(_LOOK_S)
    raise InputError(f"{address}: has had no worker for {_WORKERS_WAIT_S:.0f} s. {_KEPT}")
