"""The numbers of the morning: reading the road, weighing the riders, and what the day is worth to a team."""

from peloton.engine.params.declaring import Span, param


class Terrain:
    """Reading the road book. *Steep gain* is the height that a road gains beyond an easy gradient."""

    easy_grade_frac: float = param(0.025, 0, 0.06, "Up to here shelter still carries a heavy rider along")
    steep_grade_frac: float = param(0.04, 0, 0.1, "Beyond this a sprinter suffers")
    rough_grade_frac: float = param(0.02, 0, 0.08, "The gradient that cobbles and gravel are worth")
    trend_m: float = param(400, 100, 2000, "The stretch over which a rider judges the slope")
    breather_m: float = param(500, 50, 3000, "A rise goes on over a shorter flat")
    free_gain_m: float = param(5, 0, 30, "Of each rise, that momentum and W′ pay for")
    telling_gain_m: float = param(45, 10, 300, "Steep gain that can decide a race, near the finish")
    forgiving_m: float = param(60_000, 10_000, 300_000, "A rise this far from the line counts 1/e as much")
    forgiving_gain_m: float = param(900, 100, 5000, "As does one before this much more steep gain")
    classic_forgiving_factor: float = param(2.2, 1, 6, "On both of those in a one-day race, with no tomorrow")
    classic_telling_frac: float = param(
        0.25, 0.1, 1, "Of the telling gain, in a race that long and that hard"
    )
    leg_stakes: float = param(
        0.12, 0.02, 1, "Teams think again about their chances after a rise that matters so"
    )
    approach_m: float = param(3000, 500, 10_000, "Riders fight for position this far before a rise")
    narrow_m: float = param(5, 3, 8, "And before the road becomes narrower than this")
    narrow_stakes: float = param(0.5, 0, 1, "Which matters so much, near the finish")


class Chances:
    """How teams judge who would win if the race came together."""

    pace_setters_frac: float = param(
        0.05, 0.01, 0.3, "Of the field: they set the pace on a rise that is raced"
    )
    raced_frac: float = param(0.6, 0, 1, "From their pace toward the best rider's, on a climb that decides")
    classic_raced_frac: float = param(1, 0, 1.5, "The same in a one-day race")
    shelter_frac: Span = param((0.76, 0.97), 0.4, 1, "Of that pace, needed on the wheels: flat, and steep")
    rough_factor: float = param(3, 0, 10, "Power that goes into cobbles takes so much more shelter away")
    reserve_frac: float = param(0.8, 0.3, 1, "Of W′, that is spent on a rise")
    recovered_s: float = param(55, 5, 300, "Who loses this much on the rises has 1/e of a chance to be there")
    classic_loss_factor: float = param(
        5, 1, 10, "On those losses in a one-day race, where every rise is raced"
    )
    sprint_survivors_frac: Span = param(
        (0.1, 0.9), 0, 1, "Of the fast men: with so many there, it is a sprint"
    )
    small_sprint_frac: float = param(0.2, 0, 1, "The chance of a sprint even among a few")
    finish_s: Span = param((14, 60), 5, 200, "The last effort, on the flat and uphill")
    finish_m: float = param(500, 100, 2000, "The stretch that makes it uphill")
    jump_frac: float = param(0.2, 0, 1, "Of a flat sprint's power, that goes into mass and not into air")
    fresh_frac: float = param(0.38, 0, 1, "1% more power on the flat leaves so many % more for the sprint")
    finish_odds_factor: float = param(30, 5, 100, "1% more power at the finish raises his odds by so many %")
    legs_odds_factor: float = param(52, 5, 150, "The same for 1% more on the rises that matter")
    kick_odds_factor: float = param(5, 0, 30, "And for 1% more at the finish, on a day for the strongest")
    raiding_s: Span = param((500, 1800), 0, 5000, "A climb this long decides a break, rather than the flat")
    flat_legs_stakes: float = param(0.25, 0, 1, "Power on the flat counts as a rise that matters so")


class Roles:
    """Whom a team protects."""

    card_factor: float = param(2, 0.5, 10, "Times an even chance: a rider with more is ridden for")
    classic_card_factor: float = param(0.4, 0.05, 10, "The same in a one-day race, with no tomorrow")
    cards_riders: int = param(3, 1, 4, "The most that a team plays for the stage")
    overall_riders: int = param(
        12, 1, 30, "Who ride for the overall standings, or are a classic's favourites"
    )
    overall_teams: int = param(4, 1, 10, "Whose teams race for them")
    rival_s: float = param(180, 60, 3600, "Further down, one of them is no rival, and may go in the break")
    rivals_riders: int = param(5, 1, 30, "Unless he is among the best so many")
    class_s: float = param(320, 30, 1000, "What a standard deviation of climbing is worth in the standings")
    sprinter_sd: float = param(0.4, -1, 3, "A team's fastest man is its sprinter if his kick is this good")
    good_legs_factor: float = param(2, 1, 20, "Legs that raise his odds so much may earn a rider a free hand")
    free_hand_factor: float = param(2.5, 0.5, 50, "If he then has so many times an even chance")
    free_sprinter_sd: float = param(0.9, -1, 4, "Or, for the sprint alone, a kick this good")
    sprinters_day_frac: float = param(0.4, 0, 1, "He is protected if a sprint is this likely")
    sure_sprint_frac: float = param(
        0.85, 0, 1, "With a sprint this likely, a team plays only its fastest man"
    )
    place_s: float = param(10, 0, 120, "Between the favourites, where there are no standings")
    outsider_s: float = param(140, 0, 600, "And what all others are supposed to have lost on each stage")
    outsider_first_s: float = param(30, 0, 600, "And before the first, as none of them is taken for a rival")


class Worth:
    """What a win is worth, against the work that it takes. A team rides if chance times worth is over 1."""

    stage_factor: float = param(22, 2, 100, "The worth of a flat stage of a Grand Tour")
    open_cost_factor: float = param(4, 0, 15, "So many times more work, on a day when no sprint is expected")
    open_factor: float = param(1.6, 1, 3, "That grows as the chance of no sprint to this")
    rolling_open_frac: float = param(0.1, 0, 1, "The least share of that work on a rolling road")
    overall_frac: float = param(0.6, 0.05, 2, "Of that worth, to one who rides for the standings")
    summit_factor: float = param(2.15, 1, 5, "On that at a summit finish, where he would gain time too")
    short_race_factor: float = param(
        2.5, 1, 10, "On the worth in a race of a week, with few days to save for"
    )
    race_length_steps: Span = param((21, 7), 2, 30, "The numbers of stages over which that sets in")
    classic_factor: float = param(8, 1, 30, "On the worth of a one-day race")
    tiring_factor: float = param(
        0.7, 0, 2, "The work of an open day grows as the number of the stage to this"
    )
    sprint_tiring_factor: float = param(0.6, 0, 2, "And that of a sprinters' day, unless it is the last")
    jersey_factor: float = param(5, 1, 20, "On the worth, when any winner would take the leader's jersey too")
    close_s: float = param(400, 60, 2000, "So far down, a rider is 1/e as likely to")
    team_riders: Span = param((6, 8), 3, 12, "A full team has as many as most others, within these")
    means_factor: float = param(2, 1, 5, "With fewer helpers the work grows, as their number to this power")
    appetite_sd_frac: float = param(0.6, 0.1, 1.5, "The spread of a team's appetite, as a logarithm")
    day_sd_frac: float = param(0.7, 0, 1.5, "And of what all teams' appetites have in common on a day")
    publicity_frac: float = param(0.1, 0, 0.6, "A free rider's appetite for a break with no hope")
    hope_gain_frac: float = param(0.9, 0, 1.5, "And what he adds when it has every hope")
    road_hope_frac: float = param(0.5, 0, 1, "The least hope on a day when no sprint is expected")
    merit_gain_frac: float = param(0.3, 0, 2, "Times its hope: his appetite grows as his odds in it to this")
    suited_frac: float = param(0.85, 0.5, 1, "Of free riders have lower odds than one with the full appetite")
    attacking_factor: float = param(3, 1, 10, "On the appetite of one who is rated 100 for attacking")
    waiting_factor: float = param(18, 1, 200, "A leader has half of it with a hope so many times his chance")
    placed_frac: float = param(0.42, 0, 1, "Of it, left to one who has a place overall to lose")
    close_frac: float = param(0.5, 0, 1, "Of it, left to one who is so close overall that he is not let go")
    close_to_far_s: Span = param((90, 480), 0, 3600, "What close and far mean")
    worth_going_frac: float = param(0.25, 0, 1, "With less hope than this, the better riders stay behind")
    rider_sd_frac: float = param(0.5, 0, 1.5, "The spread of that appetite, as a logarithm")
    legs_gain_factor: float = param(30, 0, 100, "With every hope, 1% better legs today add so many % to it")
    most_legs_factor: float = param(3.5, 1, 10, "But make it no more than so many times as great")
    busy_frac: float = param(0.12, 0, 1, "Of it, left to a rider whose team has work to do")
    overall_team_frac: float = param(0.6, 0, 1, "And to one whose team races for the standings")


class Doubt:
    """What else is unsure about a rider whose start list gives the spreads of his CP and his sprint."""

    drag_factor: float = param(1.5, 0, 5, "Times that of his CP: the spread of his drag on the road")
    reserve_factor: float = param(2, 0, 5, "Times that of his sprint: what W′ varies by, apart from it")
    stretch_factor: float = param(
        12, 0, 30, "Times that of his CP: the spread of his distance from the middle rider uphill"
    )


class Saving:
    """Riders who have been saving themselves for today, and so are better than their results."""

    chance_frac: Span = param(
        (0.19, 0.35), 0, 1, "For one who is nearly a stage hunter: on an open day, and on a sprinters'"
    )
    short_frac: float = param(0.039, 0.01, 1, "With this much less power than one, it is 1/e as likely")
    hunter_frac: float = param(0.93, 0.5, 1, "Of the field are weaker than a stage hunter on today's road")
    most_sd: float = param(5.5, 0, 12, "Times his `cp_sd_frac`: the most that he has had in hand")
    appetite_factor: float = param(1.2, 0, 5, "Times the break's hope: his least appetite for it")
    classic_factor: float = param(0.55, 0, 2, "On that chance in a one-day race")


class Mood:
    """How hard the day is ridden before its finale."""

    sd_frac: float = param(0.17, 0, 0.3, "Its spread")
    sprint_sd_frac: float = param(0.21, 0, 0.35, "The same on a sprinters' day, when the road forces no hand")
    short_day_frac: float = param(0.1, -0.3, 0.6, "Harder by this, for a race that is 1/e as long")
    classic_factor: float = param(1.15, 0.8, 1.6, "In a one-day race")
    short_race_factor: float = param(1, 0.7, 1.3, "In a race of a week")
    last_day_factor: float = param(0.8, 0.4, 1.1, "On a sprinters' last day of a Grand Tour")
    july_factor: float = param(1.08, 0.8, 1.5, "In a Grand Tour in July, for which every team peaks")
    late_stage_frac: float = param(0, -0.02, 0.02, "Harder by this for each stage that has been raced")
    year_frac: float = param(0.02, -0.02, 0.08, "And for each year, from 2020 to 2027")
    rolling_frac: Span = param(
        (0.17, 0.27), 0, 1, "Of the day's work uphill: from here the road spurs the break"
    )
    small_field_riders: Span = param((100, 60), 2, 300, "And so does a field this small, with few to chase")
    judgement_sd_frac: float = param(
        0.2, 0, 0.6, "The spread of what chasers believe that they can take back"
    )
