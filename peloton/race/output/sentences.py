"""The words for each kind of event. None of them says `he` or `she`, so they serve every field."""

import re

from peloton.base.text import clock, listed
from peloton.course.climbs import Climb
from peloton.course.course import Course
from peloton.engine.enums import EventKind, Reason
from peloton.race.output.event import SMALL_BUNCH, Cast, Event, Zone

_SUMMIT_FINISH_M = 1000.0
_IN_SIGHT_S = 20.0
_NAMED_IN_A_BREAK = 5
_FEW = 3
_FOOT_M = 600.0
_ARTICLE = re.compile(r"(?i)(the|l[aeo]s?|el|il) |l\W")
_JUST_JOINED_M = 500.0  # the first time check of a race that starts on the road


def climb_title(climb: Climb, course: Course) -> str:
    """Name a climb as a sentence needs it: "the Tourmalet", but "La Comella"."""
    if climb.name:
        return climb.name if _ARTICLE.match(climb.name) else f"the {climb.name}"
    if course.distance_m - climb.end_m < _SUMMIT_FINISH_M:
        return "the final climb"
    return f"the {'HC' if climb.category == 'HC' else 'category ' + climb.category} climb"


def climb_figures(climb: Climb) -> str:
    return f"{(climb.end_m - climb.start_m) / 1000:.1f} km at {climb.grade_frac:.1%}"


def sentence(cast: Cast, event: Event) -> str:
    """Put an event into words."""
    size, count, gap, bunch = len(event.riders), event.count, clock(event.gap_s), _bunch(cast, event)
    who, where = cast.names(event.riders), _where(cast.scenario.course, event.distance_m)
    s, is_, has = ("s", "is", "has") if size == 1 else ("", "are", "have")
    match event.kind:
        case EventKind.ATTACK:
            return _attack(cast, event, where)
        case EventKind.BREAK:
            who = cast.names(event.riders, _NAMED_IN_A_BREAK, with_teams=_NAMED_IN_A_BREAK)
            rest = f"; {size - count} {'has' if size - count == 1 else 'have'} yet to reach the front"
            move = "one rider" if size == 1 else f"a break of {size}"
            return f"The bunch lets {move} go: {who}{rest * (size > count)}"
        case EventKind.CLEAR if event.others:
            left = (
                cast.names(event.others, with_teams=0)
                if len(event.others) < _FEW
                else f"the other {len(event.others)}"
            )
            return f"{who} leave{s} {left} behind{where}, and lead{s} by {gap}"
        case EventKind.CLEAR if count:
            return f"{who} ride{s} away from {bunch}{where}, with {count} still ahead"
        case EventKind.CLEAR:
            return f"{who} {is_} clear of {bunch}{where}, by {gap}"
        case EventKind.JOIN if not event.others:
            return f"{who} take{s} the lead{where}"
        case EventKind.JOIN:
            joined = cast.names(event.others, with_teams=0) if len(event.others) < _FEW else "the leaders"
            return f"{who} join{s} {joined}{where}, which makes {size + len(event.others)} in front"
        case EventKind.DROP:
            return f"{who} {is_} dropped from the lead{where}, which leaves {count} in front"
        case EventKind.CATCH if count:
            return f"{who} {is_} caught by {bunch}{where}, with {count} still ahead"
        case EventKind.CATCH if event.bunch < SMALL_BUNCH:
            return f"{who} {is_} caught{where}; {event.bunch} are together at the head of the race"
        case EventKind.CATCH:
            return f"{who} {is_} caught{where}; nobody is left in front"
        case EventKind.GAP:
            return _placed(cast.scenario.course, event.distance_m, _time_check(cast, event))
        case EventKind.LAST_KM:
            return _headed("Flamme rouge", _time_check(cast, event))
        case EventKind.CHASE | EventKind.TEMPO:
            return _pace(cast, event, where)
        case EventKind.VIRTUAL_LEADER if event.riders[0] == cast.race_leader:
            return f"{who} is back in the lead overall, as things stand on the road"
        case EventKind.VIRTUAL_LEADER:
            return f"{who}, {gap} down this morning, is the virtual race leader"
        case EventKind.SPLIT:
            known = [rider for rider in event.riders if rider in cast.favourites]
            among = f" ({cast.names(known, _FEW, with_teams=0)} among them)" if known else ""
            left = f"{event.bunch} {'is' if event.bunch == 1 else 'are'} left"
            return f"The bunch splits{where}: {size} lose contact{among}, and {left}"
        case EventKind.CRACK:
            return f"{who} {has} lost contact with {cast.names(event.others, with_teams=0) or bunch}{where}"
        case EventKind.RETURN:
            return f"{who} {is_} back in {bunch}"
        case EventKind.GRUPPETTO:
            return f"A gruppetto of {size} has formed, {gap} down"
        case EventKind.CRASH:
            return f"Crash{_in(cast, event)}{where}: {who} {is_} down"
        case EventKind.PUNCTURE:
            return f"{who} punctures{_in(cast, event)}{where}"
        case EventKind.ABANDON:
            return f"{who} abandons after a crash"
        case EventKind.CLIMB_OFF:
            return f"Out of the running, {who} {has} climbed off"
        case EventKind.HALT:
            return f"The road is closed ahead{where}: the race is stopped for {gap}"
        case EventKind.RESTART:
            return "The road is open, and the race is restarted with its gaps"
        case _:
            return f"{who} opens the sprint"


def _where(course: Course, distance_m: float) -> str:
    climbs = (climb for climb in course.climbs if climb.start_m <= distance_m <= climb.end_m)
    return next((f" on {climb_title(climb, course)}" for climb in climbs), "")


def _placed(course: Course, distance_m: float, check: str) -> str:
    """Say where on a climb a time check is taken, if it is on one."""
    for climb in (climb for climb in course.climbs if climb.start_m <= distance_m < climb.end_m - _FOOT_M):
        title, left_km = climb_title(climb, course), (climb.end_m - distance_m) / 1000
        if distance_m - climb.start_m < _FOOT_M:
            return _headed(f"At the foot of {title} ({climb_figures(climb)})", check)
        return _headed(f"{left_km:.0f} km from the top of {title}", check)
    return check


def _headed(heading: str, text: str) -> str:
    return f"{heading}: {text}".replace(": The ", ": the ", 1)


def _bunch(cast: Cast, event: Event) -> str:
    return "the bunch" if event.bunch >= min(SMALL_BUNCH, len(cast.team) / 2) else "the favourites' group"


def _in(cast: Cast, event: Event) -> str:
    return {Zone.LEAD: " in the lead", Zone.BEHIND: f" behind {_bunch(cast, event)}"}.get(event.zone, "")


def _attack(cast: Cast, event: Event, where: str) -> str:
    attacker, *followers = event.riders
    group = {Zone.LEAD: "the lead group", Zone.CHASE: "a chasing group", Zone.BUNCH: _bunch(cast, event)}
    behind = event.gap_s >= _IN_SIGHT_S
    text = f"{cast.named(attacker)} attacks"
    text += (
        f" from {group[event.zone]}" if event.zone in group and (behind or event.zone != Zone.BUNCH) else ""
    )
    text += f"{where}, {clock(event.gap_s)} behind the lead" if behind else where
    if not followers:
        return text
    return (
        f"{text}; {cast.names(followers, _FEW, with_teams=0)} {'goes' if len(followers) == 1 else 'go'} too"
    )


def _time_check(cast: Cast, event: Event) -> str:
    """`count` is the gap to the first chasers, who are `others`, in seconds."""
    size, gap = len(event.riders), clock(event.gap_s)
    if event.zone == Zone.BUNCH and size >= SMALL_BUNCH:
        return f"{cast.team_name(event.riders[0])} lead a bunch of {size}"
    introduced = event.kind == EventKind.GAP and event.distance_m - cast.scenario.from_m > _JUST_JOINED_M
    named = size <= (_FEW if introduced else _NAMED_IN_A_BREAK)
    who = cast.names(event.riders, _NAMED_IN_A_BREAK) if named else f"The {size} in front"
    lead = "leads" if size == 1 else "lead"
    if event.zone == Zone.BUNCH:
        who = who if named else f"The {size} in front, with {cast.names(event.riders, _FEW)},"
        return (
            f"{who} {lead} by {gap}"
            if event.gap_s >= 1
            else f"{who} {'is alone' if size == 1 else 'are together'}"
        )
    bunch = f"{_bunch(cast, event)} of {event.bunch}" if event.bunch > 1 else "the first of the favourites"
    if not event.others:
        return (
            f"{who} {lead} {bunch} by {gap}"
            if event.gap_s >= 1
            else f"{who} {lead}, with {bunch} right behind"
        )
    chasers = (
        cast.names(event.others, with_teams=0) if len(event.others) < _FEW else f"{len(event.others)} chasers"
    )
    if len(event.others) >= _FEW and (stars := [rider for rider in event.others if rider in cast.favourites]):
        chasers += f" (with {cast.names(stars, _FEW, with_teams=0)})"
    return f"{who} {lead} {chasers} by {clock(event.count)}, and {bunch} by {gap}"


def _pace(cast: Cast, event: Event, where: str) -> str:
    """`riders` has a worker of each team, and `others` those for whom they ride."""
    teams, gap = listed([cast.team_name(rider) for rider in event.riders]), clock(event.gap_s)
    served = cast.names(event.others, with_teams=0)
    alone = not cast.scenario.field.riders[event.riders[0]].team and len(event.riders) == 1
    if own := cast.captains.issuperset(event.riders):
        teams, alone = cast.names(event.riders), len(event.riders) == 1
    s = "s" * alone
    chase = f"{teams} {f'join{s}' if event.count else f'take{s} up'} the chase, {gap} behind"
    match event.reason:
        case _ if own:
            return f"{chase}, with no team-mate left to do it"
        case Reason.TO_SET_UP_A_SPRINT:
            return f"{chase}, to set up a sprint for {served}"
        case Reason.TO_DEFEND_THE_LEAD if event.others == [cast.race_leader]:
            return f"{chase}, to defend the race lead of {served}"
        case Reason.TO_DEFEND_THE_LEAD:
            return f"{chase}, to protect {served} in the overall standings"
        case Reason.TO_BRING_THE_LEADERS_BACK:
            return f"{chase}, to bring the race back together for {served}"
        case Reason.TO_CLOSE_A_MOVE_HIS_TEAM_MISSED:
            return f"{teams} chase{s} a move that went without them, {gap} ahead"
        case Reason.TO_KEEP_THE_BREAK_ON_A_LEASH:
            return f"{teams} take{s} control of the bunch for {served}, to keep the break within reach"
        case Reason.TO_THIN_OUT_THE_GROUP:
            left = f"{event.bunch} are left in {_bunch(cast, event)}"
            return f"{teams} lift{s} the pace for {served}{where}; {left}"
        case _:
            return f"{teams} put{s} the bunch in the gutter in the crosswind"
