"""Real stages with their results, and batches of races on them."""

import argparse
from pathlib import Path

import pandas as pd
from rich.progress import track

import peloton
from peloton.engine.tactics.sprint import BUNCH_SIZE


def parse_arguments(description: str, runs: int) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("races", type=Path, help="a folder with results.csv, statistics.csv and the tracks")
    parser.add_argument("--runs", type=int, default=runs, help="races for each stage")
    parser.add_argument("--keep", type=Path, help="a folder for the batches, which a later run takes up")
    return parser.parse_args()


def read_stages(folder: Path) -> pd.DataFrame:
    """The results table, with each stage's `scenario`, which holds only the road, and its first `seed`."""
    stages = pd.read_csv(folder / "results.csv")
    scenarios = [
        peloton.Scenario.load(
            folder / stage.file,
            last_km=stage.official_km if stage.track_km > stage.official_km else None,
            time_trial=stage.kind == "itt",
        )
        for stage in stages.itertuples()
    ]
    return stages.assign(scenario=scenarios, seed=(stages["year"] * 100 + stages["stage"]) * 100)


def race_stages(stages: pd.DataFrame, runs: int, keep: Path | None) -> pd.DataFrame:
    """One row a race: its winner's row, how the stage ended, and `stage`, an index into `stages`."""
    endings = []
    if keep:
        keep.mkdir(parents=True, exist_ok=True)
    for stage in track(list(stages.itertuples()), "Racing"):
        output = keep and keep / f"{stage.seed}.parquet"
        rows = peloton.batch(stage.scenario, runs=runs, seed=int(stage.seed), output=output)
        gaps_s = rows[rows["status"] == "finished"].groupby("run")["gap_s"]
        front = gaps_s.agg(lambda gap_s: (gap_s == 0).sum())
        winners = rows[rows["rank"] == 1].set_index("run")
        endings.append(
            winners.assign(
                stage=stage.Index,
                bunch=front >= BUNCH_SIZE,
                solo=front == 1,
                gap_median_s=gaps_s.median(),
                gap_last_s=gaps_s.max(),
                over_limit=(rows["status"] == "over_limit").groupby(rows["run"]).sum(),
                abandoned=(rows["status"] == "abandoned").groupby(rows["run"]).sum(),
            )
        )
    return pd.concat(endings)


def print_table(rows: list[dict[str, object]]) -> None:
    """As Markdown, for the docs."""
    for cells in (rows[0].keys(), ["---"] * len(rows[0]), *(row.values() for row in rows)):
        print("| " + " | ".join(map(str, cells)) + " |")
    print()
