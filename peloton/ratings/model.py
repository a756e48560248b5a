"""The rating model: from a history to what is believed of each rider's skills on a day.

A skill is on the scale of log odds: one more makes a rider e times as likely to win a day that asks for it
alone. The model's numbers are in `fitted.toml`, which `benchmarks/fit_ratings.py` writes.
"""

import datetime
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from peloton.base.arrays import Floats
from peloton.ratings.filter import TRAITS, Beliefs, Races, Rules, Work, learn
from peloton.ratings.history import History

SKILLS = ("sprinting", "punch", "climbing", "time_trial", "cobbles", "attacking")
FITTED = Path(__file__).with_name("fitted.toml")

Settings = Mapping[str, Mapping[str, float]]

_DAYS = {  # each kind of day, and the way in which its places and gaps are read
    "sprint": "fast",
    "small_sprint": "fast",
    "hill": "hard",
    "hills": "hard",
    "pass": "climb",
    "flat_break": "break",
    "hill_break": "break",
    "cobbles": "hard",
    "flat_trial": "trial",
    "hill_trial": "trial",
}
_FORMS = ("sprint_form", "legs_form", "season_form")
_LEAST_CHANCE = 0.004
_EPOCH = pd.Timestamp(2000, 1, 1)


@dataclass(frozen=True, eq=False)
class Skills:
    """Frames with a row for each rider and a column for each of `SKILLS`."""

    mean: pd.DataFrame  # with his present form
    form: pd.DataFrame
    sd: pd.DataFrame


@cache
def fitted_settings() -> Settings:
    """Read the model's numbers."""
    return tomllib.loads(FITTED.read_text("utf-8"))


def skills_on(day: datetime.date, history: History, masses_kg: Floats, settings: Settings) -> Skills:
    """Learn the skills of all riders, of whom `masses_kg` has a mass or NaN for each."""
    beliefs, _ = run_filter(history, masses_kg, settings)
    rules, adding = _rules(settings), _with_form(settings)
    kept = 1 / (1 + ((pd.Timestamp(day) - _EPOCH).days - beliefs.day)[:, None] / rules.fading_days)
    mean = beliefs.newcomer + kept * (beliefs.mean - beliefs.newcomer)
    covariance = rules.covariance + kept[:, :, None] * kept[:, None] * (beliefs.covariance - rules.covariance)
    sd = np.sqrt(np.einsum("si,rij,sj->rs", adding, covariance, adding))
    now = mean @ adding.T
    return Skills(*(pd.DataFrame(each, columns=SKILLS) for each in (now, now - mean[:, : len(SKILLS)], sd)))


def run_filter(history: History, masses_kg: Floats, settings: Settings) -> tuple[Beliefs, Work]:
    """Go through the history, and give the beliefs after each rider's last race."""
    races, rules, count = _races(history, settings), _rules(settings), len(masses_kg)
    newcomer = _newcomers(history, masses_kg, settings)
    beliefs = Beliefs(
        newcomer.copy(), np.tile(rules.covariance, (count, 1, 1)), np.full(count, -1e5), newcomer
    )
    sizes = [np.diff(races.first).max()] * 6 + [TRAITS, TRAITS, races.day_chances.shape, len(races.day)]
    work = Work(*map(np.zeros, sizes))
    learn(races, rules, beliefs, work)
    return beliefs, work


def day_mixes(settings: Settings) -> Floats:
    """Give how much each kind of day asks for each skill."""
    return np.array([[settings[f"mix_{day}"].get(skill, 0.0) for skill in SKILLS] for day in _DAYS])


def by_day(settings: Settings, key: str) -> Floats:
    """Give one of the numbers that depend on how a kind of day is raced, for each kind."""
    return np.asarray(np.exp([settings[f"log_{key}"].get(way, -np.inf) for way in _DAYS.values()]))


def day_chances(races: pd.DataFrame, settings: Settings) -> Floats:
    """Give the chance of each kind of day, from what was known of each race on its morning."""
    road = settings["road"]
    by_class = np.interp(races["profile_class"], range(1, 6), [1, road["p2"], road["p3"], road["p4"], 5])
    score = races["profile_score"].fillna(races["ascent_m"] ** 2 / 60_000).clip(0, 500).to_numpy(float)
    by_score = 0.5 + np.sqrt(score) / 4
    blend = by_class + road["score_share"] * (by_score - by_class)
    hardness = np.where(np.isnan(by_class), by_score, np.where(np.isnan(by_score), by_class, blend))[:, None]
    trial, cobbled, one_day = (races[key].to_numpy(bool)[:, None] for key in ("trial", "cobbled", "one_day"))
    days = np.array([*_DAYS])
    centre, usual = (np.array([settings[key][day] for day in _DAYS]) for key in ("hardness", "commonness"))
    off = np.where(np.isnan(hardness), (centre - 2) / 3, centre - hardness)
    lateness = np.minimum(races["stage"].to_numpy(float), 12)[:, None] / 12
    breaks = np.char.endswith(days, "break") * (
        road["late_breaks"] * lateness + road["one_day_breaks"] * one_day
    )
    chances = np.exp(usual + breaks - road["sharpness"] * off**2)
    chances *= (np.char.endswith(days, "trial") == trial) * ((days != "cobbles") | cobbled)
    chances *= chances > _LEAST_CHANCE * chances.max(axis=1, keepdims=True)
    return np.asarray(chances / chances.sum(axis=1, keepdims=True))


def _with_form(settings: Settings) -> Floats:
    """The matrix that takes traits to skills with form."""
    forms = [[settings[form].get(skill, 0.0) for form in _FORMS] for skill in SKILLS]
    return np.hstack([np.eye(len(SKILLS)), forms])


def _rules(settings: Settings) -> Rules:
    factors = np.array([[settings[f"spread_{skill}"].get(of, 0.0) for of in SKILLS] for skill in SKILLS])
    covariance = np.eye(TRAITS)
    covariance[: len(SKILLS), : len(SKILLS)] = factors @ factors.T
    fading = settings["log_fading_days"]
    return Rules(
        covariance=covariance,
        fading_days=np.exp([fading["skill"]] * len(SKILLS) + [fading[form] for form in _FORMS]),
        judging_places=3.0,
        unlisted_skill=settings["lists"]["unlisted_skill"],
        gap_limits=np.exp([settings["gaps"]["log_worse"], settings["gaps"]["log_better"]]),
        mixes=day_mixes(settings) @ _with_form(settings),
        **{
            key: by_day(settings, key)
            for key in ("sharpness", "weight", "win_weight", "depth", "tail", "easing", "gap_weight")
        },
        gap_depth=np.full(len(_DAYS), np.exp(settings["gaps"]["log_depth"])),
    )


def _races(history: History, settings: Settings) -> Races:
    races, rows, gaps, lists = history.races, history.rows, settings["gaps"], settings["lists"]
    listed, gap_s = races["listed"].to_numpy(), rows["gap_s"].to_numpy(float)
    trial = races["trial"].to_numpy(bool)
    over_s = np.where(trial, races["winner_time_s"], np.exp(gaps["log_climb_s"]))
    scale = np.exp(np.where(trial, gaps["log_trial_scale"], gaps["log_climb_scale"]))
    weight = np.array([0.0, lists["log_pro"], lists["log_lower"]])[races["tier"]]
    return Races(
        first=np.concatenate([[0], np.cumsum(listed)]).astype(np.int64),
        day=(races["date"] - _EPOCH).dt.days.to_numpy(float, copy=True),
        unlisted=races["unlisted"].to_numpy(float, copy=True),
        weight=np.exp(weight + lists["log_part"] * ~races["whole"].to_numpy(bool)),
        day_chances=day_chances(races, settings),
        rider=rows["rider"].to_numpy(np.int64, copy=True),
        rank=np.nan_to_num(rows["rank"].to_numpy(float), nan=np.inf),
        lost=np.repeat(scale, listed) * np.log1p(np.maximum(gap_s, 0) / np.repeat(over_s, listed)),
    )


def _newcomers(history: History, masses_kg: Floats, settings: Settings) -> Floats:
    """What is supposed of a rider from his mass, and from the class of the first race that lists him."""
    tier = np.ones(len(masses_kg), int)
    tier[history.rows["rider"].to_numpy()[::-1]] = np.repeat(
        history.races["tier"].to_numpy(), history.races["listed"]
    )[::-1]
    level = np.array([0.0, settings["newcomer"]["pro"], settings["newcomer"]["lower"]])[tier]
    known_kg = masses_kg[~np.isnan(masses_kg)]
    heavy = (
        np.nan_to_num(np.log(masses_kg / (np.median(known_kg) if known_kg.size else 1))).clip(-0.25, 0.25)
        * 10
    )
    by_mass = [settings["mass"].get(skill, 0.0) for skill in SKILLS]
    return np.pad(level[:, None] + np.outer(heavy, by_mass), ((0, 0), (0, TRAITS - len(SKILLS))))
