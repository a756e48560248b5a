"""`peloton attack`: the places to attack, ranked, and the best one confirmed."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import peloton
from peloton.base.files import PICTURES, TABLES
from peloton.base.text import signed_clock
from peloton.cli.analysis.tables import chances, placings, print_columns, tenths
from peloton.cli.options.course import CourseSource
from peloton.cli.options.files import Outputs, output_option, require_outputs, write_outputs
from peloton.cli.options.groups import with_option_groups
from peloton.cli.options.race import RaceOptions, Rival
from peloton.cli.options.workers import WorkerOptions
from peloton.cli.output import Json, json_rows, print_json

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


@with_option_groups
def attack(
    course: CourseSource,
    *,
    rider: Annotated[
        str, Option(metavar="NAME", help="His name, a part of it, or his bib.", show_default=False)
    ],
    runs: Annotated[
        int,
        Option(metavar="N", help="Races for each place; the best then gets four times as many fresh ones."),
    ] = 50,
    at_km: Annotated[
        list[float] | None,
        Option(metavar="N", help="Try this kilometre instead of the usual places; repeatable."),
    ] = None,
    goal: Annotated[
        str, Option(metavar="WHAT", help="What he rides for: win, podium, top_ten, time or lead.")
    ] = "win",
    rival: Rival = None,
    uncertainty: Annotated[
        float, Option(metavar="PCT", help="How far rivals' power may be from the start list (one SD).")
    ] = 3.0,
    outputs: Annotated[Outputs, output_option("the table (.csv, .parquet) or a picture")] = None,
    race: RaceOptions,
    workers: WorkerOptions,
    as_json: Json = False,
) -> None:
    """Rank the places for a rider to attack, and check the best on fresh seeds."""
    from peloton.analysis.attack import CONFIRMING_RUNS

    require_outputs((outputs, TABLES + PICTURES), reading=[course, *race.files])
    scenario = race.load(course)

    def figure() -> "Figure":
        from peloton.plots.what_ifs import attack_figure

        return attack_figure(plan)

    with workers.working() as how:
        plan = peloton.attack(
            scenario,
            rider=rider,
            runs=runs,
            seed=race.seed,
            at_m=[1000 * km for km in at_km] if at_km else None,
            goal=goal.lower().replace("-", "_"),
            rival=rival,
            uncertainty_frac=uncertainty / 100,
            **how,
        )
        write_outputs(outputs, table=plan.places, figure=figure)
    if as_json:
        facts = {"runs": runs, "seed": race.seed, "bib": plan.rider.bib, "goal": plan.goal}
        facts["rival"] = plan.rival and plan.rival.name
        tables = {"places": json_rows(plan.places), "confirmation": json_rows(plan.confirmation)}
        print_json(facts | tables | {"confirmed": plan.confirmed, "verdict": plan.verdict})
    else:
        against = f", against {plan.rival.name}" if plan.rival else ""
        print(f"{plan.rider.name} in {scenario.course.name}{against}; 95% intervals in brackets")
        _print_places(f"The search, {runs} races each", plan.places)
        _print_places(f"On fresh seeds, {CONFIRMING_RUNS * runs} races each", plan.confirmation)
        print(f"\n{plan.verdict}")


def _print_places(title: str, places: "pd.DataFrame") -> None:
    columns: dict[str, Any] = {title: places["place"], ">km": tenths(places["distance_m"] / 1000)}
    columns |= {">To go": tenths(places["to_go_m"] / 1000)} | placings(places)
    if "lead_probability" in places:
        columns[">Lead"] = chances(places, "lead")
    columns[">Mean place"] = tenths(places["mean_rank"])
    if "time_won_s" in places:
        columns[">Time won"] = map(signed_clock, places["time_won_s"])
    print_columns(columns)
