"""`peloton compare`: what changes between two scenarios, and whether it is more than noise."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import peloton
from peloton.base.errors import InputError
from peloton.base.files import TABLES
from peloton.base.text import clock, percent
from peloton.cli.options.files import Outputs, output_option, require_outputs, write_outputs
from peloton.cli.options.groups import with_option_groups
from peloton.cli.options.race import RaceOptions, Rival, parse_directors
from peloton.cli.options.workers import Runs, WorkerOptions
from peloton.cli.output import Json, json_rows, print_json, print_table

if TYPE_CHECKING:
    import pandas as pd

    from peloton.analysis.compare import Comparison

_HEADINGS = (">A", ">B", ">B − A", ">95% interval", "")
_FAVOURITES, _MOST_OTHERS = 5, 12
_KINDS = ("effects", "race", "riders", "teams")


@with_option_groups
def compare(
    a: Annotated[str, Argument(metavar="A", help="A scenario or a course.", show_default=False)],
    b: Annotated[str, Argument(metavar="B", help="The one to set against it.", show_default=False)],
    *,
    runs: Runs = 100,
    rider: Annotated[
        list[str] | None, Option(metavar="NAME", help="Say whether B helps this rider; repeatable.")
    ] = None,
    rival: Rival = None,
    director_b: Annotated[
        list[str] | None, Option(metavar="TEAM=FILE.py", help="As --director, but in B alone.")
    ] = None,
    outputs: Annotated[Outputs, output_option("the table (.csv, .parquet)")] = None,
    full: Annotated[bool, Option("--full", help="Print the figures of the race and of others too.")] = False,
    race: RaceOptions,
    workers: WorkerOptions,
    as_json: Json = False,
) -> None:
    """Race two scenarios on the same seeds, and say what differs. The race options apply to both."""
    import pandas as pd

    require_outputs((outputs, TABLES), reading=[a, b, *race.files])
    if a == b and not director_b:
        raise InputError(
            "A and B are the same, and the race options apply to both; write B as a scenario file, "
            "or try a setting with `peloton sweep`, as in --vary wind_mps=0,8"
        )
    first, second = race.load(a), race.load(b)
    second = second.changed(directors={**second.directors, **parse_directors(director_b)})
    with workers.working() as how:
        found = peloton.compare(
            first, second, runs=runs, seed=race.seed, riders=rider or (), rival=rival, **how
        )
        whole = pd.concat([found.race, found.teams, found.riders])[found.riders.columns]
        write_outputs(outputs, table=whole.astype({"bib": "Int64"}))
    if as_json:
        facts = {"runs": runs, "seed": race.seed, "noise": found.noise, "verdict": found.verdict}
        print_json(
            facts | {"rival": found.rival} | {kind: json_rows(getattr(found, kind)) for kind in _KINDS}
        )
    else:
        print(f"A: {a}\nB: {b}\n")
        if len(found.effects):
            _print_effects(found)
        if full or not len(found.effects):
            _print_comparison(found)
        else:
            print(f"{found.verdict} --full prints the rest.")


def _print_effects(found: "Comparison") -> None:
    print(*found.effects["text"], "", sep="\n")
    his = found.riders[found.riders["bib"] == found.effects["bib"][0]].dropna(subset="a")
    rows = [_line(_words(row.measure, found), row) for row in his.itertuples() if row.a or row.b]
    print_table([found.effects["name"][0], *_HEADINGS], rows)
    print()


def _words(measure: str, found: "Comparison") -> str:
    from peloton.analysis.effects import MEASURES

    return MEASURES[measure].words + f" on {found.rival}" * (measure == "time_won_s")


def _print_comparison(found: "Comparison") -> None:
    from peloton.analysis.odds import ENDINGS

    rows = [_line(ENDINGS.get(row.measure, "Winning time"), row) for row in found.race.itertuples()]
    for table, who in ((found.teams, "team"), (found.riders, "name")):
        shown = _worth_showing(table, _FAVOURITES * (who == "name")).itertuples()
        lines = [_line(f"{getattr(row, who)}: {_words(row.measure, found)}", row) for row in shown]
        rows += [("",), *lines] if lines else []
    print_table(["", *_HEADINGS], rows)
    print(f"\n{found.verdict}")
    print("Chances change by percentage points. Among so many figures, some intervals miss 0 by chance.")


def _worth_showing(table: "pd.DataFrame", favourites: int) -> "pd.DataFrame":
    """Those in focus, the favourites' wins, and some of the other real differences."""
    from peloton.analysis.odds import PLACINGS

    wins = table[(table["measure"] == "win") & (table["a"] + table["b"] > 0)]
    favoured = wins[["a", "b"]].max(axis=1).nlargest(favourites).index
    real = table[~table["noise"] & table["measure"].isin([*PLACINGS, "lead"])]
    largest = real["difference"].abs().nlargest(_MOST_OTHERS).index
    telling = table["focus"] & ((table["a"] != 0) | (table["b"] != 0))
    return table.loc[list(dict.fromkeys([*table.index[telling], *favoured, *largest]))].dropna(subset="a")


def _line(title: str, row: Any) -> tuple[str, ...]:
    from peloton.analysis.effects import MEASURES

    def change(value: float) -> str:
        if value != value:
            return "?"
        if row.measure.endswith("_s"):
            return f"{value:+.1f} s" if abs(value) < 10 else "+-"[value < 0] + clock(abs(value))
        return f"{value:+.1f}" if row.measure.endswith("rank") else f"{100 * value:+.1f}"

    usual = clock if row.measure.endswith("_s") else percent
    level = MEASURES[row.measure].written if row.measure in MEASURES else usual
    means = (level(mean) if mean == mean else "?" for mean in (row.a, row.b))
    interval = f"{change(row.low)} to {change(row.high)}"
    judged = "real" if not row.noise else "may be noise" if row.low > 0 or row.high < 0 else "noise"
    return title, *means, change(row.difference), interval, judged
