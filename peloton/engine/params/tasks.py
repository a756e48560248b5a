"""The numbers of carrying out a task.

An *effort* is the power of the rider in the wind, as a share of what the field's median rider could hold
there at his critical power. Equal efforts give equal speeds, whoever pulls and whatever the slope.
"""

from peloton.engine.params.declaring import Span, param


class Pacing:
    """The pace that a rider or a group can keep up."""

    in_the_line_frac: Span = param(
        (0.66, 0.97), 0.4, 1, "Of the leader's power, flat and uphill", "Broker et al. (1999)"
    )
    useful_riders: int = param(8, 2, 20, "More workers make a group no faster")
    rotation_frac: float = param(0.96, 0.8, 1.05, "Of CP, that workers average over their rotation")
    last_push_s: float = param(25, 0, 100, "Over the time to go: the effort that W′ adds")
    last_push_spread_s: float = param(100, 10, 500, "Added to that time")
    short_rise_s: float = param(26, 0, 100, "Over the length of a rise: the effort that W′ adds")
    short_rise_spread_s: float = param(60, 10, 300, "Added to that length")
    long_haul_frac: float = param(0.92, 0.7, 1, "Of CP, that can be held for hours")
    long_haul_s: Span = param((2400, 7200), 600, 20_000, "CP gives way to that over these times")
    kept_back_frac: float = param(0.15, 0, 0.6, "Of W′, for the last metres")
    kept_until_s: Span = param((30, 120), 0, 600, "Which he gives up over these times to go")
    overrun_s: float = param(20, 5, 100, "He paces himself for this much more than is left")


class Wishes:
    """How a rider carries out a task."""

    new_place_s: float = param(300, 60, 3600, "How often he thinks again about where to be")
    new_jitter_s: float = param(20, 5, 120, "And about small things, such as his line in a lane")
    tempo_turn_s: float = param(150, 20, 600, "A pull at an easy pace")
    chase_turn_s: float = param(25, 10, 120, "In a chase")
    break_turn_s: float = param(35, 10, 120, "In a break")
    gruppetto_turn_s: float = param(70, 10, 300, "In the gruppetto")
    short_turns_effort: Span = param((0.9, 1.3), 0.3, 2, "Tempo turns shorten to a chase's over these")
    uphill_turn_factor: float = param(4, 1, 20, "On a climb there is little shelter to share")
    gruppetto_workers_riders: int = param(6, 1, 20, "Who share its work")
    sits_behind_riders: int = param(3, 1, 10, "One who sits on lets so many workers by")
    attack_span_s: float = param(55, 20, 200, "In an attack, W′ goes at a rate that would empty it in this")
    mark_factor: float = param(1.3, 0.5, 3, "Times that, for one who follows")
    bridge_factor: float = param(3, 1, 10, "And for one who rides across")
    deepest_frac: float = param(0.06, 0, 0.3, "Of W′, that is kept for the sprint")
    pulling_reserve_frac: float = param(0.15, 0, 0.6, "That a worker keeps, where little is at stake")
    jump_reserve_frac: Span = param((0.25, 0.08), 0, 0.6, "That an attacker keeps, as the stakes rise")
    gruppetto_reserve_frac: float = param(0.2, 0, 0.8, "That is kept in the gruppetto")
    helper_reserve_frac: Span = param((0.15, 0.55), 0, 0.9, "That a helper keeps, as the stakes rise")
    move_up_frac: float = param(0.75, 0, 1, "Of W′, that he needs to move up with no great cause")
    urgent_move_up_frac: float = param(0.4, 0, 1, "The same for a leader who is far back")
    far_back_factor: float = param(3, 1, 10, "Times his wished place")
    guard_move_up_frac: float = param(0.6, 0, 1, "The same for one who looks after his leader")
    offered_frac: float = param(0.5, 0, 1, "Of his ceiling above CP, that he can offer as a pull")
    poised_places: int = param(8, 0, 30, "Where he waits for an attack that he has been ordered")
    next_turn_places: Span = param((8, 14), 0, 40, "Where he waits for his turn on the front")
    points_places: Span = param((3, 9), 0, 40, "Where he waits for an intermediate sprint")
    sprint_places: Span = param(
        (3, 9), 0, 40, "Where the best sprinter waits for the finish: late, and early"
    )
    sprint_rank_places: Span = param((1.05, 1.5), 0, 3, "And how much further back each next best")
    sprint_lost_places: float = param(8, 0, 40, "The most that one with no skill in positioning adds")
    sprint_early_s: Span = param((30, 240), 0, 1000, "The times to go that late and early mean")
    sprint_move_up_frac: Span = param((0.5, 0.55), 0, 1, "Of W′, that he then needs to move up")
    sprint_surge_factor: float = param(1.15, 1, 2, "On what he gives to hold a wheel then")
    least_jitter_factor: float = param(0.6, 0, 1, "On a wished place, at the least")
    easy_places: float = param(45, 5, 100, "Where a leader rides when nothing is at stake")
    tense_places: float = param(10, 2, 40, "And when much is")
    outsider_places: float = param(24, 2, 60, "The same for one who is not among the favourites")
    safe_places: float = param(70, 5, 100, "And where it is to be a bunch sprint, until it nears")
    sprinter_places: float = param(22, 5, 100, "But a sprinter stays here")
    tense_to_go_s: Span = param((2400, 600), 0, 7200, "Leaders move up over these times to go")
    keen_places: Span = param((12, 42), 0, 100, "Where one who wants to be in the break waits")
    helper_places: int = param(20, 0, 60, "Helpers ride no further forward")
    on_call_frac: float = param(0.6, 0, 2, "Of the group, over which a busy team's helpers spread")
    idle_frac: float = param(0.3, 0, 1, "Of the group, that an idle team's helpers leave ahead")
    idle_spread_frac: float = param(1.3, 0, 2, "And over which they spread")
    make_way_s: float = param(900, 0, 3000, "To go: those with no business at the front drift back")
    front_places: int = param(40, 5, 60, "What the front means")
    in_the_way_frac: float = param(0.85, 0, 1, "Of those places, that they give up")
    guard_places: int = param(2, 0, 10, "A guard wants to be this far ahead of his leader")
    fetch_m: float = param(14, 5, 50, "He drops back for a leader who is this far behind him")
    fetch_ahead_places: int = param(4, 0, 10, "To this far ahead of him")
    fetch_step_places: int = param(8, 1, 30, "By so many at a time")
    waiting_frac: float = param(0.2, 0.05, 0.6, "Of CP, while he waits for a leader who was held up")
    reunited_m: float = param(25, 5, 100, "Until the leader is this near")
    pull_factor: Span = param((1.25, 1.03), 0.8, 2, "On his solo pace, for an ordered pull: flat, uphill")
    tempo_effort: float = param(0.95, 0.5, 1.5, "For an ordered tempo")
    easy_effort: float = param(0.7, 0.3, 1, "For any other order that names no power")
    rolling_out_effort: float = param(0.5, 0.1, 1, "Past the line, with half of what he was riding")


class Primes:
    """Intermediate sprints and summits."""

    move_up_m: float = param(5000, 500, 15_000, "Before an intermediate sprint")
    summit_in_sight_m: float = param(500, 200, 2000, "Before a summit")
    launch_s: Span = param((7, 10), 3, 30, "From the line: they keep something for the finish")
    not_within_m: float = param(15_000, 0, 50_000, "Of the finish, where the stage matters more")
    hunter_kick_sd: float = param(1, -1, 3, "A slower man does not sprint for points")
    summit_riders: int = param(3, 0, 10, "The most who race for a summit")
    in_the_hunt_places: int = param(20, 3, 60, "Nobody sprints from further back")
    fresh_frac: float = param(0.5, 0, 1, "Of W′, that he needs")


class Trials:
    """Time trials."""

    hope_frac: Span = param((-0.14, -0.05), -0.5, 0, "Against the best: with this much power he gives all")
    saving_frac: float = param(0.86, 0.6, 1, "Of his best, ridden by one with no stake")
    to_pull_frac: float = param(0.4, 0, 0.9, "Of W′, that he needs to take turns for his team")
    left_behind_frac: float = param(0.9, 0.5, 1, "Of their best, ridden by those whom the team has left")


class Radio:
    """A user's orders."""

    poised_m: float = param(3000, 0, 10_000, "Before the place for his attack, he moves up and waits")
    clear_s: float = param(6, 2, 60, "With this gap a rider counts as away, or as dropped")
    sporting_s: float = param(600, 0, 3600, "After a crash or a puncture, a rider does not count as dropped")
    renew_s: float = param(5, 1, 12, "A standing order is thought over this often")
    free_m: float = param(500, 0, 5000, "To go: standing orders lapse, and leave him his sprint")
    watched_places: int = param(25, 0, 200, "When the man whom he marks is this far up, he moves up too")
    answers_m: float = param(40, 10, 200, "He goes with a jump that is no further ahead than this")
    waiting_effort: Span = param(
        (0.2, 1.1), 0.05, 2, "While he waits for a rider: far back, and nearly there"
    )
    nearly_there_m: Span = param((120, 30), 0, 500, "Over which he gets going again, so as not to be passed")
    pacing_frac: float = param(0.97, 0.8, 1.1, "Of that rider's best pace uphill, once he has him in tow")
    gap_slack_s: float = param(30, 0, 180, "He rides from when the gap is this near the one to keep")
    gap_within_s: float = param(420, 60, 1500, "Over which he means to set that gap right")
