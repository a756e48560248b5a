"""What a release offered is in `public_surface.txt`. Run this file to add what is new to it."""

import dataclasses
import inspect
from pathlib import Path

import typer

import peloton
from peloton.cli.main import app

SNAPSHOT = Path(__file__).with_name("public_surface.txt")


def call_lines(name, function):
    yield name
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    for place, parameter in enumerate(parameters):
        if not parameter.name.startswith("_"):
            by = "keyword" if parameter.kind >= parameter.KEYWORD_ONLY else f"argument {place + 1}"
            yield f"{name}({parameter.name}): {by}"
            if parameter.default is not parameter.empty:
                yield f"{name}({parameter.name}): optional"


def python_lines():
    for name in peloton.__all__:
        export = getattr(peloton, name)
        if inspect.isclass(export) and issubclass(export, Exception):
            yield name
            continue
        yield from call_lines(name, export)
        members = dict(vars(export)) if inspect.isclass(export) else {}
        if dataclasses.is_dataclass(export):
            members |= dict.fromkeys(field.name for field in dataclasses.fields(export))
        for member in (member for member in members if not member.startswith("_")):
            value = getattr(export, member, None)
            is_method = inspect.isfunction(value) or inspect.ismethod(value)
            yield from call_lines(f"{name}.{member}", value) if is_method else [f"{name}.{member}"]


def command_lines(name, command):
    yield name
    for parameter in command.params:
        yield from (
            f"{name} {flag}" for flag in (*parameter.opts, *parameter.secondary_opts) if flag[0] == "-"
        )
    for word, inner in getattr(command, "commands", {}).items():
        yield from command_lines(f"{name} {word}", inner)


def surface():
    return {*python_lines(), *command_lines("peloton", typer.main.get_command(app))}


def test_nothing_that_was_offered_has_gone():
    assert set(SNAPSHOT.read_text(encoding="utf-8").splitlines()) - surface() == set()


if __name__ == "__main__":
    SNAPSHOT.write_text("".join(f"{line}\n" for line in sorted(surface())), encoding="utf-8")
