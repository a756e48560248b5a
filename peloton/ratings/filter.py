"""The rating filter: it goes through the races in order, and after each corrects its beliefs about riders.

A belief is a mean and a covariance over a rider's skills and form. Between races it fades toward what is
supposed of a newcomer. A race is one of several kinds of day, each of which asks for its own mix of skills.
Places are drawn one after another with odds of exp(skill), as in Plackett (1975); the first count most.
Nothing here allocates: `Work` is the scratch space.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats
from peloton.base.kernel import inner_kernel, kernel

TRAITS = 9  # six skills, and three kinds of form

_JUDGED_PLACES = 15  # tell what kind of day it was
_NEWTON_STEPS = 2


class Races(NamedTuple):
    """A value for each race, by date. Its rows run from `first` to the next one's, best first."""

    first: NDArray[np.int64]
    day: Floats
    unlisted: Floats  # how many more riders started
    weight: Floats
    day_chances: Floats  # of each kind of day, from the road alone
    rider: NDArray[np.int64]  # this and the next two have a value for each row
    rank: Floats  # infinite for one who did not finish
    lost: Floats  # his gap as a loss of skill, or NaN


class Rules(NamedTuple):
    """The model's numbers. `mixes` and all after it have a row for each kind of day."""

    covariance: Floats  # of newcomers' traits
    fading_days: Floats  # for each trait
    judging_places: float
    unlisted_skill: float  # against the mean of the listed
    gap_limits: Floats  # the most that a gap can surprise, downward and upward
    mixes: Floats
    sharpness: Floats  # skill counts so many times more for the win than for the places behind
    weight: Floats
    win_weight: Floats
    depth: Floats  # place k counts exp(-k / depth), and at least `tail`
    tail: Floats
    easing: Floats  # the spread of how hard riders try: the more, the less a bad place says
    gap_weight: Floats
    gap_depth: Floats


class Beliefs(NamedTuple):
    """What is believed of each rider on `day`, and what was supposed of him as a newcomer."""

    mean: Floats
    covariance: Floats
    day: Floats
    newcomer: Floats


class Work(NamedTuple):
    """Scratch space. The last two are results, for each race."""

    skill: Floats  # these six have room for the largest race
    spread: Floats
    shift: Floats
    left: Floats
    pull: Floats
    firmness: Floats
    mix: Floats
    gain: Floats
    days: Floats  # what kind of day it turned out to be
    fit: Floats  # the log likelihood of its first places, before they were known


@kernel
def learn(races: Races, rules: Rules, beliefs: Beliefs, work: Work) -> None:
    """Bring the beliefs up to date with every race."""
    for race in range(len(races.day)):
        for row in range(races.first[race], races.first[race + 1]):
            _fade(rules, beliefs, races.rider[row], races.day[race], work.gain)
        _judge_day(races, rules, beliefs, work, race)
        _correct(races, rules, beliefs, work, race)


@inner_kernel
def _fade(rules: Rules, beliefs: Beliefs, rider: int, day: float, kept: Floats) -> None:
    mean, covariance, newcomer = beliefs.mean[rider], beliefs.covariance[rider], beliefs.newcomer[rider]
    for one in range(TRAITS):
        kept[one] = 1 / (1 + (day - beliefs.day[rider]) / rules.fading_days[one])
        mean[one] = newcomer[one] + kept[one] * (mean[one] - newcomer[one])
    for one in range(TRAITS):
        for other in range(TRAITS):
            usual = rules.covariance[one, other]
            covariance[one, other] = usual + kept[one] * kept[other] * (covariance[one, other] - usual)
    beliefs.day[rider] = day


@inner_kernel
def _dot(one: Floats, other: Floats) -> float:
    total = 0.0
    for at in range(len(one)):
        total += one[at] * other[at]
    return total


@inner_kernel
def _judge_day(races: Races, rules: Rules, beliefs: Beliefs, work: Work, race: int) -> None:
    """Find which kind of day best explains who was at the front."""
    first, last, total = races.first[race], races.first[race + 1], 0.0
    for kind in range(len(rules.mixes)):
        work.days[race, kind] = 0.0
        if races.day_chances[race, kind] == 0:
            continue
        mean_skill = 0.0
        for row in range(first, last):
            work.skill[row - first] = _dot(rules.mixes[kind], beliefs.mean[races.rider[row]])
            mean_skill += work.skill[row - first] / (last - first)
        left, fit = races.unlisted[race] * math.exp(mean_skill + rules.unlisted_skill), 0.0
        sharpness = rules.sharpness[kind]
        rivals = races.unlisted[race] * math.exp(sharpness * (mean_skill + rules.unlisted_skill))
        for row in range(last - 1, first - 1, -1):
            odds = math.exp(work.skill[row - first])
            left, rivals = left + odds, rivals + math.exp(sharpness * work.skill[row - first])
            if races.rank[row] == 1:
                fit += sharpness * work.skill[row - first] - math.log(rivals)
            elif races.rank[row] <= _JUDGED_PLACES:
                fit += math.exp((1 - races.rank[row]) / rules.judging_places) * math.log(odds / left)
        work.days[race, kind] = races.day_chances[race, kind] * math.exp(fit) + 1e-300
        total += work.days[race, kind]
    for kind in range(len(rules.mixes)):
        work.days[race, kind] /= total
    work.fit[race] = math.log(total)


@inner_kernel
def _correct(races: Races, rules: Rules, beliefs: Beliefs, work: Work, race: int) -> None:
    """Move each rider's belief along the day's mix of skills, as far as his place and his gap say."""
    first, count = races.first[race], races.first[race + 1] - races.first[race]
    for trait in range(TRAITS):
        work.mix[trait] = _dot(work.days[race], rules.mixes[:, trait])
    for at in range(count):
        rider = races.rider[first + at]
        work.skill[at], work.shift[at], work.spread[at] = _dot(work.mix, beliefs.mean[rider]), 0.0, 0.0
        for trait in range(TRAITS):
            work.spread[at] += work.mix[trait] * _dot(beliefs.covariance[rider, trait], work.mix)
    for _ in range(_NEWTON_STEPS):
        _weigh_places(races, rules, work, race)
        _weigh_gaps(races, rules, work, race)
        for at in range(count):
            wanted = work.pull[at] + work.firmness[at] * work.shift[at]
            work.shift[at] = wanted / (1 / work.spread[at] + work.firmness[at])
    for at in range(count):
        mean, covariance = beliefs.mean[races.rider[first + at]], beliefs.covariance[races.rider[first + at]]
        learnt = work.firmness[at] / (1 + work.firmness[at] * work.spread[at])
        for trait in range(TRAITS):
            work.gain[trait] = _dot(covariance[trait], work.mix)
            mean[trait] += work.gain[trait] * work.shift[at] / work.spread[at]
        for one in range(TRAITS):
            for other in range(TRAITS):
                covariance[one, other] -= learnt * work.gain[one] * work.gain[other]


@inner_kernel
def _weigh_places(races: Races, rules: Rules, work: Work, race: int) -> None:
    """Set the slope and the curvature of each rider's log likelihood.

    Each has a gamma-distributed will to try, so a place far down is little more than a lower bound.
    """
    first, count, days = races.first[race], races.first[race + 1] - races.first[race], work.days[race]
    depth, tail, easing = _dot(days, rules.depth), _dot(days, rules.tail), _dot(days, rules.easing)
    mean_skill = 0.0
    for at in range(count):
        mean_skill += work.skill[at] / count
    left = races.unlisted[race] * math.exp(mean_skill + rules.unlisted_skill)
    for at in range(count - 1, -1, -1):
        work.pull[at] = math.exp(work.skill[at] + work.shift[at])
        left += work.pull[at]
        work.left[at] = left
    weight, win_weight = races.weight[race] * _dot(days, rules.weight), _dot(days, rules.win_weight)
    hazard = square = before = 0.0
    for at in range(count):
        rank, odds, counts = races.rank[first + at], work.pull[at], 0.0
        if rank < math.inf:
            counts = weight * (win_weight if rank == 1 else max(math.exp((1 - rank) / depth), tail))
            places = max(rank - before, 1.0) if races.unlisted[race] else 1.0  # the unlisted took the others
            hazard, square = hazard + places * counts / work.left[at], square + counts / work.left[at] ** 2
            before = rank
        missed = odds * hazard
        eased = (1 + easing * counts) / (1 + easing * missed)
        work.pull[at] = counts - missed * eased
        work.firmness[at] = (missed - odds * odds * square) * eased / (1 + easing * missed)


@inner_kernel
def _weigh_gaps(races: Races, rules: Rules, work: Work, race: int) -> None:
    """Add what gaps say, on days when they are ridden for. A great surprise counts as a small one."""
    first, count, days = races.first[race], races.first[race + 1] - races.first[race], work.days[race]
    weight, depth = races.weight[race] * _dot(days, rules.gap_weight), _dot(days, rules.gap_depth)
    level = total = 0.0
    for at in range(count):
        if not math.isnan(races.lost[first + at]):
            work.left[at] = weight * math.exp(-races.rank[first + at] / depth)
            level += work.left[at] * (work.skill[at] + work.shift[at] + races.lost[first + at])
            total += work.left[at]
    for at in range(count if total > 0 else 0):
        if not math.isnan(races.lost[first + at]):
            surprise = level / total - races.lost[first + at] - work.skill[at] - work.shift[at]
            trust = work.left[at] / math.sqrt(1 + (surprise / rules.gap_limits[int(surprise > 0)]) ** 2)
            work.pull[at] += trust * surprise
            work.firmness[at] += trust
