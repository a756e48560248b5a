import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from peloton.analysis.intervals import Mean, Spread, chance_columns, holm_significant


def mean_of(*parts):
    mean = Mean()
    for part in parts:
        mean.add(np.asarray(part, float))
    return mean


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.integers(1, 5000), st.floats(0, 1))
def test_a_chance_has_wilsons_interval(runs, share):
    hits = round(share * runs)
    ours, theirs = chance_columns("x", hits, runs), stats.binomtest(hits, runs).proportion_ci(method="wilson")
    assert [ours["x_low"], ours["x_high"]] == pytest.approx(list(theirs))


def test_a_running_mean_gives_students_interval_and_skips_blanks():
    values = np.random.default_rng(1).normal(0.4, 1, 40)
    ours, theirs = mean_of(values[:7], [np.nan], values[7:]).estimate(), stats.ttest_1samp(values, 0)
    assert [ours.low, ours.high, ours.p_value] == pytest.approx(
        [*theirs.confidence_interval(), theirs.pvalue]
    )


def test_two_runs_that_agree_prove_nothing():
    assert mean_of([3, 3]).estimate().p_value == 0.5


def test_a_change_in_a_chance_is_tested_as_mcnemar_does():
    change = mean_of([1] * 12 + [-1] * 3 + [0] * 85).change_in_chance()
    assert change.mean == pytest.approx(0.09)
    assert change.p_value == pytest.approx(stats.binomtest(3, 15).pvalue)


def test_the_interval_of_a_change_holds_the_truth_about_nineteen_times_in_twenty():
    changes = np.random.default_rng(2).choice([1, -1, 0], p=[0.12, 0.04, 0.84], size=(60, 4000))
    found = mean_of(changes).change_in_chance()
    assert 0.93 < np.mean((found.low <= 0.08) & (found.high >= 0.08)) < 0.98


def test_holms_rule_stops_at_the_first_test_that_fails():
    assert holm_significant(np.array([0.01, 0.04, 0.03, 0.005]), 0.05).tolist() == [True, False, False, True]


def test_a_spread_has_the_quantiles_of_all_that_was_added():
    times_s, spread = np.random.default_rng(3).integers(9000, 9100, 999).astype(float), Spread()
    spread.add(times_s[:500])
    spread.add(np.append(times_s[500:], np.nan))
    assert spread.quantile_s(0.05) == np.quantile(times_s, 0.05, method="inverted_cdf")
    assert len(spread.counts) <= 100
