"""Each part of a rider is written only by the modules that its docstring names."""

import ast
import re
from pathlib import Path

import pytest

from peloton.engine import rider

ENGINE = Path(rider.__file__).parent
RIDER_NAMES = {"rider", "other", "leader", "attacker", "head", "mate", "victim", "first", "behind", "wheel"}


def uses(context):
    """Every module, line and field where a rider is read or written."""
    for path in ENGINE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, context):
                owner = ast.unparse(node.value)
                if owner in RIDER_NAMES or owner.startswith(("state.riders[", "rider_at(", "member(")):
                    yield path.relative_to(ENGINE).with_suffix("").as_posix(), node.lineno, node.attr


@pytest.mark.parametrize("part", rider.RiderState.__bases__)
def test_only_its_owners_write_a_part_of_a_rider(part):
    owners = tuple(re.findall(r"`([\w/]+)`", part.__doc__))
    written = [use for use in uses(ast.Store) if use[2] in part.__annotations__]
    assert bool(written) == bool(owners)
    assert [use for use in written if not use[0].startswith(owners)] == []


def test_no_rule_reads_a_reason():
    assert {module for module, _, field in uses(ast.Load) if field == "reason"} == {"log"}
