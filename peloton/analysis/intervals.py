"""How sure a figure from a number of races is. Every interval is a 95% one."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from peloton.base.arrays import Floats

ALPHA = 0.05
_Z = 1.959963984540054  # the normal quantile that leaves ALPHA / 2 in each tail


def chance_columns(name: str, hits: ArrayLike, runs: int) -> dict[str, Floats]:
    """Give `name_probability`, with Wilson's (1927) score interval in `name_low` and `name_high`."""
    share, pull = np.asarray(hits) / runs, _Z**2 / runs
    middle = (share + pull / 2) / (1 + pull)
    half = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return {
        f"{name}_probability": share,
        f"{name}_low": np.where(share == 0, 0.0, middle - half),
        f"{name}_high": np.where(share == 1, 1.0, middle + half),
    }


class Spread:
    """Durations, kept as a count for each whole second, so that more runs take no more room."""

    def __init__(self) -> None:
        self.counts: Counter[int] = Counter()

    def add(self, times_s: Floats) -> None:
        """Count some times, leaving out NaN."""
        self.counts.update(times_s[np.isfinite(times_s)].round().astype(int).tolist())

    def quantile_s(self, share: float) -> float:
        """Give the time within which this share of them lie; NaN if there were none."""
        if not self.counts:
            return np.nan
        times_s, counts = zip(*self.counts.items(), strict=True)
        return float(np.quantile(times_s, share, weights=counts, method="inverted_cdf"))


@dataclass(frozen=True)
class Estimate:
    """Means with their intervals, and how often chance alone would put them so far from 0."""

    mean: Floats
    low: Floats
    high: Floats
    p_value: Floats


class Mean:
    """Running means, one for each column of what is added. NaN is left out, and yes or no gives a chance."""

    def __init__(self) -> None:
        self.count: Any = 0
        self.total: Any = 0.0
        self.squares: Any = 0.0
        self.is_chance = False

    def add(self, values: NDArray[Any]) -> None:
        """Add some values, with a row for each run."""
        self.is_chance = values.dtype == bool
        self.count = self.count + np.isfinite(values).sum(axis=0)
        self.total = self.total + np.nansum(values, axis=0, dtype=float)
        self.squares = self.squares + np.nansum(np.square(values, dtype=float), axis=0)

    def columns(self, name: str) -> dict[str, Floats]:
        """Give the means as `name`, or chances as `name_probability`; and `name_low` and `name_high`."""
        if self.is_chance:
            return chance_columns(name, self.total, self.count)
        estimate = self.estimate()
        return {name: estimate.mean, f"{name}_low": estimate.low, f"{name}_high": estimate.high}

    def estimate(self) -> Estimate:
        """Estimate the means by Student's t.

        A few runs that happen to agree count for no more than so many tosses of a coin.
        """
        from scipy.special import stdtr, stdtrit

        with np.errstate(divide="ignore", invalid="ignore"):
            mean, freedom = self.total / self.count, self.count - 1.0
            error = np.sqrt(np.maximum(self.squares / self.count - mean**2, 0) / freedom)
            half = stdtrit(freedom, 1 - ALPHA / 2) * error
            p_value = np.nan_to_num(2 * stdtr(freedom, -np.abs(mean) / error), nan=1.0)
        return Estimate(mean, mean - half, mean + half, np.maximum(p_value, np.minimum(0.5**freedom, 1)))

    def change_in_chance(self) -> Estimate:
        """Estimate the change in a chance, from differences of yes-or-no outcomes, which are -1, 0 or 1.

        The interval is that of Agresti and Min (2005), which stays wide when few pairs differ. The test is
        McNemar's exact one, and no more lenient than the interval.
        """
        from scipy.special import bdtr, ndtr

        pairs, changed = self.count + 2, np.rint(self.squares).astype(int)
        middle = self.total / pairs
        error = np.sqrt(changed + 1 - self.total**2 / pairs) / pairs
        exact = np.minimum(2 * bdtr((changed - np.abs(self.total)) / 2, changed, 0.5), 1)
        return Estimate(
            self.total / self.count,
            np.maximum(middle - _Z * error, -1),
            np.minimum(middle + _Z * error, 1),
            np.maximum(exact, 2 * ndtr(-np.abs(middle) / error)),
        )


class Means(dict[str, Mean]):
    """The running means of several measures, by their names."""

    def add(self, measures: Mapping[str, NDArray[Any]]) -> None:
        """Add some values of each measure, with a row for each run."""
        for name, values in measures.items():
            self.setdefault(name, Mean()).add(values)

    def columns(self, *names: str) -> dict[str, Floats]:
        """Give the columns of those of these measures that were added; or with no names, of all."""
        found = (self[name].columns(name) for name in names or self if name in self)
        return {key: column for columns in found for key, column in columns.items()}


def holm_significant(p_values: Floats, alpha: float) -> NDArray[np.bool_]:
    """Mark the tests that pass Holm's (1979) correction, with a risk `alpha` of any false alarm."""
    order = np.argsort(p_values, kind="stable")
    passed = np.zeros(len(order), bool)
    passed[order] = np.logical_and.accumulate(p_values[order] * np.arange(len(order), 0, -1) < alpha)
    return passed
