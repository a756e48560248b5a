"""The values that were calibrated. Rules of thumb stand, named, beside the rule that uses them.

An *effort* is the power of the rider in the wind, as a share of what the field's median rider could hold
there at his critical power. Equal efforts give equal speeds, whoever pulls and whatever the slope.
"Fitted" means by `benchmarks/fit.py`, to the winning times of real Tour stages; "set by" means by comparing
the tables of `benchmarks/validate.py`. No value depends on which stage is raced.
"""


class Tuning:
    # Air and road
    flank_saving: float = 0.15  # of a neighbour's own saving, felt beside him; set by the field's mean power
    asphalt_crr: float = 0.0033  # near the 0.0032 of Martin et al. (1998) for smooth asphalt

    # The day
    form_sd: float = 0.02  # of CP, from day to day; an estimate
    mood_sd: float = 0.12  # of the efforts before the finale; set by the scatter of real winning times
    flat_mood_sd: float = 0.16  # the same on a sprinters' day, when the road forces nobody's hand

    # The break
    break_flat_frac: float = 0.607  # of its flat-out pace, before its finale; fitted
    open_day_gain: float = 0.439  # how much harder it rides when it can hope to win; fitted
    break_climb_frac: float = 1.022  # the share on climbs, before the mood and a cap at 1; fitted
    short_leash_s: float = 170.0  # when teams behind want the stage; 2 to 5 minutes in real races
    long_leash_s: float = 360.0  # when nobody does; set by the gaps on such days

    # The chase
    chase_s_per_km: float = 6.0  # Chapatte's rule: a minute in ten kilometres
    chase_effort: float = 1.42  # flat out, in short turns; set so that the bunch can keep Chapatte's rule

    # Who wants the stage
    sprint_toll_m: float = 80.0  # at which sprinters' teams ride on half of the days; set by bunch sprints
    favourites_frac: float = 0.54  # of other days, on which the favourites' teams chase; set by break wins

    # Climbs
    climb_effort: float = 0.93  # the bunch's tempo on a climb that decides nothing; set by the gaps
    decisive_effort: float = 1.07  # and on one that decides the race; set by real times on last climbs
    let_go_frac: float = 0.90  # of CP: a rider with no stake lets a harder pace go in the finale; an estimate
    gruppetto_effort: float = 0.80  # set by the gap to the last rider

    # Time trials
    trial_cda_frac: float = 0.698  # of the road position; fitted
    trial_saving_frac: float = 0.86  # of his best, ridden by one with no stake; set by the gaps
