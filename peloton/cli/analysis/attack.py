"""`peloton attack`: the places to attack, ranked, and the best one confirmed."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from peloton.base.files import PICTURES, TABLES
from peloton.base.text import signed_clock
from peloton.cli.options.course import CourseSource
from peloton.cli.options.files import Outputs, output_option, require_outputs, write_outputs
from peloton.cli.options.groups import with_option_groups
from peloton.cli.options.race import RaceOptions, Rival
from peloton.cli.options.workers import WorkerOptions, chance
from peloton.cli.output import Json, json_rows, print_json, print_table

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
    from peloton.analysis.attack import attack as plan_attack

    require_outputs((outputs, TABLES + PICTURES), reading=[course, *race.files])
    scenario = race.load(course)

    def figure() -> "Figure":
        from peloton.plots.what_ifs import attack_figure

        return attack_figure(plan)

    with workers.working() as how:
        plan = plan_attack(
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
        facts = {
            "runs": runs,
            "seed": race.seed,
            "bib": plan.rider.bib,
            "goal": plan.goal,
            "rival": plan.rival and plan.rival.name,
        }
        tables = {"places": json_rows(plan.places), "confirmation": json_rows(plan.confirmation)}
        print_json(facts | tables | {"confirmed": plan.confirmed, "verdict": plan.verdict})
    else:
        against = f", against {plan.rival.name}" if plan.rival else ""
        print(f"{plan.rider.name} in {scenario.course.name}{against}; 95% intervals in brackets\n")
        _print_places(f"The search, {runs} races each", plan.places)
        _print_places(f"On fresh seeds, {CONFIRMING_RUNS * runs} races each", plan.confirmation)
        print(plan.verdict)


def _print_places(title: str, places: "pd.DataFrame") -> None:
    from peloton.analysis.odds import PLACINGS

    goals = [goal for goal in (*PLACINGS, "lead") if f"{goal}_probability" in places]
    timed = "time_won_s" in places
    rows = [
        (
            row.place,
            *(f"{at_m / 1000:.1f}" if at_m >= 0 else "" for at_m in (row.distance_m, row.to_go_m)),
            *(chance(row, name) for name in goals),
            f"{row.mean_rank:.1f}",
            *([signed_clock(row.time_won_s)] if timed else []),
        )
        for row in places.itertuples()
    ]
    chances = (">" + goal.replace("_", " ").capitalize() for goal in goals)
    print_table([title, ">km", ">To go", *chances, ">Mean place", *[">Time won"] * timed], rows)
    print()
