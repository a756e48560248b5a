import os
import stat

import pandas as pd
import pytest

from peloton.base.errors import InputError
from peloton.base.files import TABLES, require_output, whole_file


def write(path, text="new"):
    with whole_file(path) as draft:
        draft.write_text(text)


@pytest.fixture
def old(tmp_path):
    (tmp_path / "kept").mkdir()
    (old := tmp_path / "kept" / "old.csv").write_text("old")
    return old


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_replaced_file_keeps_its_link_and_its_mode(old, tmp_path, link):
    old.chmod(0o640)
    link(old, tmp_path / "link.csv")
    write(tmp_path / "link.csv")
    assert (old.read_text(), stat.S_IMODE(old.stat().st_mode)) == ("new", 0o640)
    assert old.samefile(tmp_path / "link.csv")
    assert list(old.parent.iterdir()) == [old]


def test_a_link_to_a_file_yet_to_be_made_makes_it(tmp_path):
    (tmp_path / "link.csv").symlink_to("real.csv")
    write(tmp_path / "link.csv")
    assert (tmp_path / "real.csv").read_text() == "new"


def test_a_pipe_is_written_into_and_stays_one(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe.csv")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        write(pipe)
        assert (reader.read(), pipe.is_fifo()) == ("new", True)


def test_a_read_only_file_is_refused_before_and_after_the_work(old):
    old.chmod(0o444)
    for attempt in (lambda: require_output(old, TABLES), lambda: write(old)):
        with pytest.raises(InputError, match="read-only"):
            attempt()
    assert old.read_text() == "old"


def test_the_longest_name_is_written_and_impossible_ones_are_messages(tmp_path):
    write(tmp_path / f"{'x' * 251}.csv")
    (tmp_path / "loop.csv").symlink_to("loop.csv")
    for name in (f"{'x' * 252}.csv", "loop.csv"):
        with pytest.raises(InputError, match="cannot be written"):
            require_output(tmp_path / name, TABLES)


@pytest.mark.parametrize("save", [pd.DataFrame.to_parquet, lambda rows, path: rows.to_csv(path, sep=";")])
def test_a_batch_is_kept_even_when_another_program_saved_it_under_another_name(tmp_path, save):
    save(pd.DataFrame({"decisive_m": [1.0], "passing_s": ["[]"]}), path := tmp_path / "rows.bak")
    before = path.read_bytes()
    with pytest.raises(InputError, match="holds a finished batch"):
        write(path)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == {path: before}
