"""Orders as a director says them: "Belfort: attack at km 142", "mark Morlach", "keep the gap at 3:00"."""

import re
from dataclasses import dataclass, field
from typing import Any

from peloton.base.errors import InputError, blaming, require_range
from peloton.course.climbs import Climb
from peloton.course.course import Course
from peloton.formats.common.times import DURATION, parse_duration_s
from peloton.race.orders.order import ABOUT_RIVALS, TASKS, Order
from peloton.race.riders.field import Field
from peloton.race.riders.lookup import find_name
from peloton.race.riders.rider import Rider

_VERBS = {
    **{task.replace("_", " "): task for task in TASKS},
    **dict.fromkeys(("ride tempo", "set the tempo", "set the pace", "pull", "control"), "set_tempo"),
    **dict.fromkeys(("ride", "climb"), "pace_climb"),
    "go solo": "solo",
    **dict.fromkeys(("follow", "stay with", "cover"), "mark"),
    **dict.fromkeys(("wait for", "go back for", "drop back for", "drop back to"), "go_back"),
}
_BURSTS = ("attack", "mark", "bridge", "sprint", "go_back")  # these end by themselves
_FOR_HELPERS = ("set_tempo", "chase", "protect", "go_back", "lead_out")  # unless the order says who
_FOR_ALL = ("work", "sit_on", "sit_in", "sit_up", "gruppetto")
_FREE_FROM_M = 1000.0  # to go: an order with no end stops here, to leave him his sprint
_CAUGHT_S = 5.0
_SHORTEST_M = 50.0
_MOST_LETTERS = 400

_NUMBER = r"(\d+(?:[.,]\d+)?)"
_LENGTH = rf"{_NUMBER} ?(km|m)\b"
_VERB = re.compile("(" + "|".join(sorted(_VERBS, key=len, reverse=True)) + r")\b")
_KEEP_THE_GAP = re.compile(
    rf"(?:keep|hold) the (?:gap|break|lead) (?:at|to|under|below|within) ({DURATION})(?![\w/])"
)
_CONDITION = re.compile(
    r"\b(?:if|when|once) (.+?) (?:((?:is|gets) (?:dropped|distanced)|cracks)|attacks|goes|gets away)\b"
)
_TARGET = re.compile(r"(.*?)(?:(?<!\w)((?:on|up|at the foot of|from the foot of) .*))?")
_CLAUSES = {
    name: re.compile(rf"\b(?:{pattern})(?![\w/])")
    for name, pattern in {
        "at_km": rf"(?:at|from) km ?{_NUMBER}",
        "at_to_go": rf"(?:at|with|from) {_LENGTH} (?:to go|left|from the (?:finish|line))",
        "before_top": rf"(?:at )?{_LENGTH} (?:from|before) the (?:top|summit) of",
        "at_gap": rf"(?:when|if|once) the gap (?:passes|reaches|exceeds|is over) ({DURATION})",
        "at_time": rf"after ({DURATION})",
        "at_once": r"now|at once|from the start",
        "per_kg": rf"at {_NUMBER} ?(?:w|watts) ?/ ?kg",
        "watts": rf"at {_NUMBER} ?(?:w|watts)",
        "until_km": rf"(?:until|to) km ?{_NUMBER}",
        "until_to_go": rf"until {_LENGTH} (?:to go|left|from the (?:finish|line))",
        "until_finish": r"(?:until|to) the (?:finish|line)",
        "until_catch": r"until the catch",
        "until_gap": rf"until the gap is (?:under|below) ({DURATION})",
        "for_length": rf"for {_LENGTH}",
        "for_time": rf"for ({DURATION})",
    }.items()
}
_ON_A_CLIMB = re.compile(r"(?:on |up |(?:at|from) the foot of )?(?:the )?(.+)")
_EXAMPLES = '"attack at km 142", "chase when the gap passes 4:00" or "ride the last climb at 6 W/kg"'


@dataclass
class _Terms:
    """An order's keywords, but for its power, which may depend on who rides."""

    options: dict[str, Any] = field(default_factory=dict)
    power_w: float = 0.0
    power_wpkg: float = 0.0

    def set(self, key: str, value: float) -> None:
        if key in self.options or (key.startswith("at_") and any(k.startswith("at_") for k in self.options)):
            raise InputError(
                f"it says twice when to {'start' if key.startswith('at_') else 'stop'}; keep one"
            )
        self.options[key] = value

    def watts_for(self, rider: Rider) -> float | None:
        return self.power_w + self.power_wpkg * rider.mass_kg or None


def parse_order(text: str, team: str, riders: Field, course: Course) -> list[Order]:
    """Read a sentence of a team's plan as one order for each rider whom it is meant for."""
    with blaming(f"the order {text[:80]!r} of {team}"):
        if len(text) > _MOST_LETTERS:
            raise InputError(f"it has over {_MOST_LETTERS} letters; write one order in each text")
        who, sentence = re.fullmatch(r"(?s)(?:(.*?):(?!\d))?(.*)", text).groups()  # type: ignore[union-attr]
        sentence = " ".join(sentence.lower().replace("_", " ").split()).rstrip(".!")
        if (condition := _CONDITION.search(sentence)) is not None:
            sentence = (sentence[: condition.start()] + sentence[condition.end() :]).strip(", ")
        if not (verb := _KEEP_THE_GAP.match(sentence) or _VERB.match(sentence)):
            tasks = ", ".join(task.replace("_", " ") for task in TASKS)
            raise InputError(
                f"it must start with a task, or a rider and a colon; the tasks are ride, {tasks}, "
                "wait for and keep the gap at"
            )
        task, terms = _VERBS.get(verb[0], "set_tempo"), _Terms()
        if verb.re is _KEEP_THE_GAP:
            terms.set("keep_gap_s", parse_duration_s(verb[1]))
        said, rest = _clauses(sentence[verb.end() :])
        if task in ("mark", "go_back"):
            rest = _read_target(terms, rest, riders, before_a_top="before_top" in said)
            if verb[0] not in ("mark", "go back") and "target" not in terms.options:
                raise InputError(f"it must say whom to {verb[0]}")
        if condition:
            _read_condition(terms, condition, task, riders)
        _read_terms(terms, said, rest, task, course)
        addressed = _addressed(who, task, team, riders)
        about = {terms.options.get(key) for key in ABOUT_RIVALS}
        return [
            Order(rider.bib, task, power_w=terms.watts_for(rider), **terms.options)
            for rider in [rider for rider in addressed if rider.bib not in about] or addressed
        ]


def _clauses(rest: str) -> tuple[dict[str, Any], str]:
    """The words of each clause that a sentence has, and what is left of it."""
    said = {}
    for name, clause in _CLAUSES.items():
        if found := clause.search(rest):
            said[name], rest = found.groups(), rest[: found.start()] + rest[found.end() :]
    return said, " ".join(word for word in rest.replace(",", " ").split() if word != "and")


def _read_target(terms: _Terms, rest: str, riders: Field, *, before_a_top: bool) -> str:
    """Take the rider who is to be marked or waited for off the front of the words, and return the rest."""
    name, place = _TARGET.fullmatch(rest).groups("")  # type: ignore[union-attr]
    if not name or (before_a_top and name.startswith(("the ", "climb "))):
        return rest
    try:
        terms.set("target", riders.find_rider(name).bib)
    except InputError:
        if not before_a_top:
            raise
        return rest
    return place


def _read_condition(terms: _Terms, condition: re.Match[str], task: str, riders: Field) -> None:
    """To mark a rider if he attacks is just to mark him; likewise to wait for him if he is dropped."""
    target, key = terms.options.get("target"), "if_dropped" if condition[2] else "if_attacks"
    is_the_target = condition[1] in ("he", "she") and target is not None
    bib = target if is_the_target else riders.find_rider(condition[1]).bib
    if (task, key) in (("mark", "if_attacks"), ("go_back", "if_dropped")) and target in (None, bib):
        key = "target"
    terms.options[key] = bib


def _read_terms(terms: _Terms, said: dict[str, Any], rest: str, task: str, course: Course) -> None:
    end_m = course.distance_m
    for name, words in said.items():
        match name:
            case "at_km" | "until_km":
                terms.set(name.replace("km", "m"), _metres(words[0], "km"))
            case "at_to_go" | "until_to_go":
                terms.set(name.replace("to_go", "m"), end_m - _metres(*words))
            case "at_gap" | "until_gap":
                terms.set(f"{name}_s", parse_duration_s(words[0]))
            case "at_time" | "for_time":
                terms.set(name.replace("time", "s"), parse_duration_s(words[0]))
            case "at_once":
                terms.set("at_s", 0.0)
            case "until_finish":
                terms.set("until_m", end_m)
            case "until_catch":
                terms.set("until_gap_s", _CAUGHT_S)
            case "per_kg":
                terms.power_wpkg = float(words[0].replace(",", "."))
                require_range("the power", terms.power_wpkg, 1, 25, "W/kg")
            case "watts" if "per_kg" in said:
                raise InputError("it gives two powers; keep one")
            case "watts":
                terms.power_w = float(words[0].replace(",", "."))
                require_range("the power", terms.power_w, 30, 2700, "W")
    climb = _climb(rest, course) if rest or "before_top" in said else None
    if climb:
        terms.set(
            "at_m", climb.end_m - _metres(*said["before_top"]) if "before_top" in said else climb.start_m
        )
    _set_end(terms, task, course, climb, _metres(*said["for_length"]) if "for_length" in said else None)


def _set_end(terms: _Terms, task: str, course: Course, climb: Climb | None, length_m: float | None) -> None:
    options, end_m = terms.options, course.distance_m
    if length_m is not None:
        if length_m < _SHORTEST_M:
            raise InputError(f"`{length_m:g} m` is metres; for minutes, write `for {length_m:g} min`")
        if "at_m" not in options:
            raise InputError("a length needs a place to start from; give one, or a time such as `for 5 min`")
        terms.set("until_m", min(options["at_m"] + length_m, end_m))
    if not options.keys() & {"for_s", "until_m"} and task not in _BURSTS:
        free_m = end_m - _FREE_FROM_M if options.get("at_m", 0) < end_m - _FREE_FROM_M else end_m
        options["until_m"] = climb.end_m if climb else free_m
        if task == "chase":
            options.setdefault("until_gap_s", _CAUGHT_S)
    if "target" in options and climb and not options.keys() & {"for_s", "until_m"}:
        options["until_m"] = climb.end_m
    for key in options.keys() & {"at_m", "until_m"}:
        require_range("its kilometre", round(options[key] / 1000, 1), 0, round(end_m / 1000, 1))
    if options.get("at_m", 0) >= options.get("until_m", end_m):
        raise InputError("it ends before it starts")


def _metres(number: str, unit: str) -> float:
    if unit == "m" and re.fullmatch(r"\d+[.,]\d{3}", number):
        number = re.sub("[.,]", "", number)  # 1,500 m
    return float(number.replace(",", ".")) * (1000 if unit == "km" else 1)


def _climb(words: str, course: Course) -> Climb:
    """A name that comes round on every lap means its last passage."""
    name = found[1] if (found := _ON_A_CLIMB.fullmatch(words)) else ""
    numbers = {"first climb": 1, "last climb": len(course.climbs), "final climb": len(course.climbs)}
    if counted := re.fullmatch(r"climb (\d{1,4})", name):
        numbers[name] = int(counted[1])
    if name in numbers:
        if not 1 <= numbers[name] <= len(course.climbs):
            raise InputError(f"the course has {len(course.climbs)} climbs; give a kilometre instead")
        return course.climbs[numbers[name] - 1]
    by_name = {climb.name: climb for climb in course.climbs if climb.name}
    try:
        return by_name[find_name(name, list(by_name), "climb")]
    except InputError as error:
        if words.startswith(("on ", "up ", "the ")) or "did you mean" in str(error):
            raise
        raise InputError(f"{words!r} is not understood; write it as in {_EXAMPLES}") from None


def _addressed(who: str | None, task: str, team: str, riders: Field) -> list[Rider]:
    mates = riders.riders_of(team)
    by_role = {role: [rider for rider in mates if rider.role == role] for role in ("leader", "sprinter")}
    by_role["helpers"] = [rider for rider in mates if rider.role in (None, "helper")]
    if not by_role["leader"]:  # by custom he wears the team's lowest number
        leader = min(mates, key=lambda rider: (rider.role == "helper", rider.role is not None, rider.bib))
        by_role["leader"] = [leader]
        by_role["helpers"] = [rider for rider in by_role["helpers"] if rider != leader] or by_role["helpers"]
    by_role["team"] = by_role["all"] = mates
    if who is None:
        fast = "sprinter" if task == "sprint" and by_role["sprinter"] else "leader"
        who = "helpers" if task in _FOR_HELPERS else "team" if task in _FOR_ALL else fast
    found = []
    for name in re.split(r",|\band\b|&", who):
        role = name.strip().lower().removeprefix("the ")
        if role in by_role and not by_role[role]:
            raise InputError(f"the team has no {role}; name one in its plan, or start the order with `NAME:`")
        found += by_role.get(role) or [riders.find_rider(name, team=team)]
    return list(dict.fromkeys(found))
