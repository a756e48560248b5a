"""Real results, which the fit of the rating model and the backtest share.

The folder is not part of the project. It holds `races.csv` with the facts of each race, `results.csv.gz` with
`race_id`, `rank`, `name`, `team`, `gap_s` and `status`, and `riders.csv` with `name` and `mass_kg`.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from peloton.formats.racing.results import read_results


def read_all(folder: Path) -> tuple[pd.DataFrame, np.ndarray]:
    """Read every result, with its `race_id` and a number for its `rider`; and each rider's mass, or NaN."""
    races = pd.read_csv(folder / "races.csv", dtype={"stage": str})
    results, _ = read_results([races.merge(pd.read_csv(folder / "results.csv.gz", dtype={"rank": "Int64"}))])
    rider, names = pd.factorize(results["name"])
    masses_kg = pd.read_csv(folder / "riders.csv", index_col="name")["mass_kg"]
    return results.assign(rider=rider), masses_kg.reindex(names).to_numpy()
