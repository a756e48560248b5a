import importlib.util
import math

import numba
import numpy as np
import pytest

from peloton.base import kernel_cache
from peloton.base.inner_kernel import _compiled, inner_kernel

TOY = """
from peloton.base.kernel import inner_kernel, kernel

@inner_kernel
def half(x):
    return x / 2

@kernel
def quarter(x):
    return half(half(x))
"""


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def start(tmp_path, cache):
    """Loads a toy kernel afresh, as a new process would."""
    (tmp_path / "toy.py").write_text(TOY)

    def load():
        spec = importlib.util.spec_from_file_location("toy", tmp_path / "toy.py")
        spec.loader.exec_module(toy := importlib.util.module_from_spec(spec))
        assert toy.quarter(math.pi) == math.pi / 4
        return toy.quarter

    return load


@pytest.mark.parametrize("files", ["*.nbi", "*.nbc"])
@pytest.mark.parametrize(
    "damage",
    [lambda whole: b"", lambda whole: whole[:-50], lambda whole: whole[:200] + bytes(40) + whole[240:]],
    ids=["emptied", "cut", "overwritten"],
)
def test_a_damaged_cache_mends_itself(start, cache, files, damage):
    start()
    (file,) = cache.rglob(files)
    file.write_bytes(damage(file.read_bytes()))
    assert not start().stats.cache_hits
    assert start().stats.cache_hits


def test_a_kernel_runs_where_no_cache_can_be_written(start, cache, tmp_path, caplog):
    cache.write_text("a file, where the folder should be")
    start()
    assert "cannot be kept" in caplog.text
    assert not list(tmp_path.rglob("*.nb?"))


def test_with_the_compiler_off_a_kernel_is_plain_python(start, monkeypatch):
    monkeypatch.setattr(numba.config, "DISABLE_JIT", True)
    assert not hasattr(start(), "py_func")


def test_a_change_in_a_subfolder_changes_the_digest(tmp_path):
    for name in "ab":
        (tmp_path / name / "tactics").mkdir(parents=True)
        (tmp_path / name / "tactics" / "attack.py").write_text(name)
    assert kernel_cache.source_hash(tmp_path / "a") != kernel_cache.source_hash(tmp_path / "b")


def test_an_inner_kernel_is_compiled_once_for_every_signed_integer(cache):
    @inner_kernel
    def doubled(count):
        return 2 * count

    @numba.njit
    def total(small, large):
        return doubled(small[0]) + doubled(large[0]) + doubled(3)

    before, typing = _compiled.cache_info().currsize, numba.types.Function.get_call_type
    assert total(np.array([2**31 - 1], np.int32), np.array([2**40])) == 2 * (2**31 + 2**40 + 2)
    assert _compiled.cache_info().currsize == before + 1
    assert numba.types.Function.get_call_type is typing  # a user's own numba code is compiled as ever
