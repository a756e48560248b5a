"""The record of all parameters. A race reads it as it runs, so that no change needs a recompile."""

import copy
import tomllib
from collections.abc import Mapping
from difflib import get_close_matches
from functools import cache
from numbers import Real
from pathlib import Path
from typing import get_type_hints

import numpy as np

from peloton.base.errors import InputError, require_range
from peloton.engine.params import incidents, plans, riding, tactics, tasks
from peloton.engine.params.declaring import UNITS, Param, Span
from peloton.engine.records import record

FITTED = Path(__file__).with_name("fitted.toml")  # written by benchmarks/fit.py

Value = float | tuple[float, float]


class Params:
    clock: riding.Clock
    body: riding.Body
    position: riding.Position
    road: riding.Road
    following: riding.Following
    sight: riding.Sight
    steering: riding.Steering
    lanes: riding.Lanes
    pacing: tasks.Pacing
    wishes: tasks.Wishes
    primes: tasks.Primes
    trials: tasks.Trials
    radio: tasks.Radio
    terrain: plans.Terrain
    chances: plans.Chances
    roles: plans.Roles
    worth: plans.Worth
    doubt: plans.Doubt
    saving: plans.Saving
    mood: plans.Mood
    situation: tactics.Situation
    wind: tactics.Wind
    opening: tactics.Opening
    chase: tactics.Chase
    work: tactics.Work
    climbs: tactics.Climbs
    breakaway: tactics.Breakaway
    attacks: tactics.Attacks
    dropped: tactics.Dropped
    sprint: tactics.Sprint
    mishaps: incidents.Mishaps
    convoy: incidents.Convoy
    stoppages: incidents.Stoppages


@cache
def as_declared() -> dict[str, Param]:
    """List every parameter by its full name, such as `chase.margin_s`, with its value before any fit."""
    return {
        f"{group}.{name}": getattr(declaration, name)
        for group, declaration in get_type_hints(Params).items()
        for name in declaration.__annotations__
    }


@cache
def declared() -> dict[str, Param]:
    """List every parameter, with the fitted values in their places."""
    params = dict(as_declared())
    for group, values in tomllib.loads(FITTED.read_text(encoding="utf-8")).items():
        for name, value in values.items():
            params[f"{group}.{name}"] = params[f"{group}.{name}"]._replace(value=value, origin="fitted")
    return params


def unit_of(name: str) -> str:
    """Give the unit that the end of a parameter's name stands for."""
    return UNITS[name[name.rindex("_") :]]


@cache
def usual_params() -> Params:
    """Give the record as it is declared. It is shared, and must not be written."""
    return _set(record(Params), {name: each.value for name, each in declared().items()})


def make_params(changes: Mapping[str, Value]) -> Params:
    """Make a record of the usual parameters, with the values of `changes` in their places."""
    return _set(copy.deepcopy(usual_params()), changes)


def _set(params: Params, changes: Mapping[str, Value]) -> Params:
    for name, value in changes.items():
        group, field = name.split(".")
        if isinstance(declared()[name].value, tuple):
            start, end = np.ravel(value)
            span: Span = getattr(getattr(params, group), field)
            span.start, span.end, span.per_unit = start, end, 1.0 / (end - start)
        else:
            setattr(getattr(params, group), field, np.ravel(value)[0])
    return params


def check_params(changes: Mapping[str, Value]) -> None:
    """Refuse a name that is no parameter, and a value outside its range."""
    for name, value in changes.items():
        _check(name, value)


def _check(name: str, value: Value) -> None:
    if name not in declared():
        near = get_close_matches(name, declared(), 1)
        raise InputError(f"there is no parameter {name!r}" + (f"; did you mean {near[0]}?" if near else ""))
    declaration, (group, field) = declared()[name], name.split(".")
    numbers = list(value) if isinstance(value, tuple | list) else [value]
    if len(numbers) != np.size(declaration.value) or not all(isinstance(number, Real) for number in numbers):
        raise InputError(f"the parameter {name} must be like {declaration.value}, not {value!r}")
    for number in numbers:
        require_range(f"the parameter {name}", number, declaration.low, declaration.high)
        if Params.__annotations__[group].__annotations__[field] is int and number != round(number):
            raise InputError(f"the parameter {name} must be a whole number, not {number}")
    if len(set(numbers)) < len(numbers):
        raise InputError(f"the two ends of the parameter {name} must differ")
