"""The names and flags that the manual shows are promised, and `public_surface.txt` lists them.

Run this file to print the lines of all that is not promised, and copy those that the manual now shows.
"""

import ast
import inspect
import re
import sys
import typing
from pathlib import Path

import peloton
from peloton.cli.main import make_command
from peloton.race.user_directors import RaceView

SNAPSHOT = Path(__file__).with_name("public_surface.txt")
MADE_BY_THE_PACKAGE = {"Course", "InputError", "NoAnswerError", "Result", "Ride", "RoadMap"}
OPAQUE = {"DirectorFile", "Hourly", "Situation", "Stoppage"}  # read from files, and only handed on


def call_lines(name, function):
    yield name
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    for place, parameter in enumerate(parameters):
        if not parameter.name.startswith("_"):
            by = "keyword" if parameter.kind >= parameter.KEYWORD_ONLY else f"argument {place + 1}"
            yield f"{name}({parameter.name}): {by}"
            if parameter.default is not parameter.empty:
                yield f"{name}({parameter.name}): optional"


def classes_in(annotation, module):
    """The package's classes that an annotation names, in quotes or not."""
    if isinstance(annotation, str):
        for word in re.findall(r"\w+", annotation):
            named = getattr(sys.modules[module], word, None) or getattr(peloton, word, None)
            yield from classes_in(named, module) if inspect.isclass(named) else ()
    elif inspect.isclass(annotation) and annotation.__module__.startswith("peloton."):
        yield annotation
    for inner in typing.get_args(annotation):
        for each in inner if isinstance(inner, list) else [inner]:
            yield from classes_in(each, module)


def member_lines(kind, seen):
    """Those of a class, and of each class that its members lead to."""
    if kind in seen or kind.__name__ in OPAQUE or issubclass(kind, Exception):
        return
    seen.add(kind)
    gives = dict(inspect.get_annotations(kind))
    for member in (member for member in {**gives, **vars(kind)} if not member.startswith("_")):
        value = getattr(kind, member, None)
        is_method = inspect.isfunction(value) or inspect.ismethod(value)
        yield from (
            call_lines(f"{kind.__name__}.{member}", value) if is_method else [f"{kind.__name__}.{member}"]
        )
        function = value if is_method else getattr(value, "fget", None) or getattr(value, "func", None)
        given = inspect.get_annotations(function).get("return") if function else gives.get(member)
        for inner in classes_in(given, kind.__module__):
            yield from member_lines(inner, seen)


def python_lines():
    seen = set()
    yield from member_lines(RaceView, seen)  # what a director is shown
    for name in peloton.__all__:
        export = getattr(peloton, name)
        yield from [name] if name in MADE_BY_THE_PACKAGE else call_lines(name, export)
        given = export if inspect.isclass(export) else inspect.get_annotations(export)["return"]
        for kind in classes_in(given, export.__module__):
            yield from member_lines(kind, seen)


def command_lines(name, command):
    yield name
    for parameter in command.params:
        yield from (
            f"{name} {flag}" for flag in (*parameter.opts, *parameter.secondary_opts) if flag[0] == "-"
        )
    for word, inner in getattr(command, "commands", {}).items():
        yield from command_lines(f"{name} {word}", inner)


def surface():
    return {*python_lines(), *command_lines("peloton", make_command())}


def promised():
    return set(SNAPSHOT.read_text(encoding="utf-8").splitlines())


def test_nothing_that_was_promised_has_gone():
    assert promised() - surface() == set()


def test_no_module_imports_a_private_name_of_another():
    """ruff holds the same for attributes, but passes over imports within a package."""
    imported = [
        f"{path.name}: {node.module}.{alias.name}"
        for path in Path(peloton.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("peloton")
        for alias in node.names
        if alias.name.startswith("_")
    ]
    assert imported == []


if __name__ == "__main__":
    print(*sorted(surface() - promised()), sep="\n")
