"""Finished runs, kept in SQLite from the moment that each one ends, so that a kill loses none."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path

import numpy as np

from peloton.analysis.runs.identity import Identity
from peloton.analysis.runs.job import Runs
from peloton.base.errors import InputError
from peloton.formats.common.documents import require_version

VERSION = 1

_APPLICATION_ID = 0x50454C4F  # "PELO"
_SET_UP = """
    PRAGMA locking_mode = EXCLUSIVE;
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    BEGIN EXCLUSIVE;
    COMMIT;
"""
_TABLES = f"""
    BEGIN;
    PRAGMA application_id = {_APPLICATION_ID};
    PRAGMA user_version = {VERSION};
    CREATE TABLE identity (document TEXT NOT NULL);
    CREATE TABLE runs (job INTEGER, run INTEGER, record BLOB NOT NULL, PRIMARY KEY (job, run));
    COMMIT;
"""


class Journal:
    """Finished runs: records as bytes, by the number of their job and of their run."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self.keep = False  # even when the work ends well

    def put(self, job: int, run: int, record: bytes) -> None:
        """Keep the record of a run."""
        self._database.execute("INSERT OR REPLACE INTO runs VALUES (?, ?, ?)", (job, run, record))

    def missing(self, job: int, runs: range) -> Runs:
        """List those of these runs that are not kept, in order."""
        query = "SELECT run FROM runs WHERE job = ? AND run >= ? AND run < ?"
        kept = np.fromiter(
            chain.from_iterable(self._database.execute(query, (job, runs.start, runs.stop))), int
        )
        return np.delete(np.arange(runs.start, runs.stop), kept - runs.start)

    def holds_from(self, job: int, run: int) -> bool:
        """Tell whether this run, or any later one, is kept."""
        query = "SELECT 1 FROM runs WHERE job = ? AND run >= ? LIMIT 1"
        return self._database.execute(query, (job, run)).fetchone() is not None

    def read(self, job: int, runs: range) -> bytes:
        """Give the records of these runs, end to end and in order."""
        query = "SELECT record FROM runs WHERE job = ? AND run >= ? AND run < ? ORDER BY run"
        return b"".join(record for (record,) in self._database.execute(query, (job, runs.start, runs.stop)))

    def is_empty(self) -> bool:
        """Tell whether no run at all is kept."""
        return self._database.execute("SELECT 1 FROM runs LIMIT 1").fetchone() is None


class DamagedJournal(InputError):
    """The file cannot be read as a journal."""


@contextmanager
def open_journal(path: Path | None, identity: Identity) -> Iterator[Journal]:
    """Open the journal at `path`, locked against other writers; with no path, one that vanishes.

    The file is removed when the block ends well, or with no run in it.
    """
    finished_with = False
    try:
        with closing(sqlite3.connect(path or "", timeout=0, isolation_level=None)) as database:
            journal = _claim(database, path or Path(), identity)
            try:
                yield journal
            except BaseException:
                finished_with = journal.is_empty()
                raise
            finished_with = not journal.keep
    except sqlite3.Error as error:
        raise _explained(error, path) from error
    finally:
        if path and finished_with:
            path.unlink(missing_ok=True)


def _claim(database: sqlite3.Connection, path: Path, identity: Identity) -> Journal:
    application, version, tables = database.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if tables:
        if application != _APPLICATION_ID:
            raise InputError(f"{path}: is not the journal of a batch; move it away")
        require_version(path, version, VERSION)
    database.executescript(_SET_UP if tables else _SET_UP + _TABLES)
    journal = Journal(database)
    if journal.is_empty():
        database.execute("DELETE FROM identity")
        database.execute("INSERT INTO identity VALUES (?)", (json.dumps(identity.document()),))
    else:
        try:
            theirs = dict(json.loads(database.execute("SELECT max(document) FROM identity").fetchone()[0]))
        except (TypeError, ValueError):
            raise DamagedJournal(f"{path}: is damaged; delete it to start afresh") from None
        identity.require_same(path, theirs)
    return journal


def _explained(error: sqlite3.Error, path: Path | None) -> InputError:
    name, where = getattr(error, "sqlite_errorname", ""), path or "the temporary folder"
    if name.startswith("SQLITE_BUSY"):
        return InputError(f"{where}: another batch is writing to it; wait for that one, or name another file")
    if name.startswith(("SQLITE_NOTADB", "SQLITE_CORRUPT")):
        return DamagedJournal(
            f"{where}: is damaged, or not the journal of a batch; move it away to start afresh"
        )
    cause = "the disk is full" if name == "SQLITE_FULL" else f"{error}; the disk may be full or read-only"
    kept = " The finished runs are kept, and the same command goes on from them." if path else ""
    return InputError(f"{where}: cannot be written: {cause}.{kept}")
