"""The tables that the commands for odds share. Each is written as its columns, under their headings."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from peloton.base.text import percent, percent_range
from peloton.cli.output import print_table

if TYPE_CHECKING:
    import pandas as pd

RIDERS_SHOWN, _TEAMS_SHOWN = 12, 5

Columns = Mapping[str, Iterable[object]]


def print_columns(columns: Columns) -> None:
    """Print an empty line and a table, unless it has no rows. Headings are as for `print_table`."""
    if rows := list(zip(*columns.values(), strict=True)):
        print()
        print_table([*columns], rows)


def chances(rows: "pd.DataFrame", name: str = "") -> list[str]:
    """Word each row's probability with its interval, as `31%  (23–41)`."""
    columns = [f"{name}_{part}".lstrip("_") for part in ("probability", "low", "high")]
    return [f"{percent(share)} {f'({percent_range(*ends)})':>8}" for share, *ends in rows[columns].to_numpy()]


def placings(rows: "pd.DataFrame") -> dict[str, list[str]]:
    """Give the columns for the chances of the win, the podium and the top ten."""
    return {
        ">Win": chances(rows, "win"),
        ">Podium": chances(rows, "podium"),
        ">Top ten": chances(rows, "top_ten"),
    }


def tenths(values: Iterable[float]) -> list[str]:
    """Write numbers with one decimal; NaN is left blank."""
    return [f"{value:.1f}" if value == value else "" for value in values]


def seeds(rows: "pd.DataFrame") -> dict[str, Iterable[str]]:
    """Give the column for the seed of a race in which each row's thing happened."""
    return {">As in seed": rows["seed"].astype("string").fillna("")}


def likeliest(rows: "pd.DataFrame", column: str, most: int | None) -> "pd.DataFrame":
    """Pick the rows with the highest chances above 0: so many, or with None all."""
    return rows[rows[column] > 0].nlargest(most or len(rows), column)


def print_placings(riders: "pd.DataFrame", teams: "pd.DataFrame", full: bool) -> None:
    """Print the chances of the likeliest riders and teams, or of all if `full`."""
    if not full:
        riders, teams = riders[riders["top_ten_probability"] > 0][:RIDERS_SHOWN], teams[:_TEAMS_SHOWN]
    who = {">Bib": riders["bib"], "Rider": riders["name"], "Team": riders["team"]}
    if "role" in riders and riders["role"].notna().any():
        who["Role"] = riders["role"]
    print_columns(who | placings(riders) | seeds(riders))
    print_columns({"Team": teams["team"], **placings(teams)})


def print_points(riders: "pd.DataFrame", full: bool) -> None:
    """Print who is expected to score most in a fantasy game, if its points were given."""
    if "expected_points" in riders:
        best = riders.nlargest(len(riders) if full else RIDERS_SHOWN, "expected_points")
        points = tenths(best["expected_points"])
        print_columns({"Your game": best["name"], "Team": best["team"], ">Expected points": points})
