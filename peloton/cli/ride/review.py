"""`peloton ride review`: a ride laid over its plan."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from peloton.base.files import PICTURES
from peloton.base.text import clock, signed_clock
from peloton.cli.options.files import Outputs, output_option, require_outputs, write_outputs
from peloton.cli.options.groups import with_option_groups
from peloton.cli.options.plan import PlanOptions
from peloton.cli.options.ride import RideFile, load_ride
from peloton.cli.output import Json, print_json, print_notes, print_table
from peloton.cli.ride.prose import say, wind_words
from peloton.ride.units import Units

if TYPE_CHECKING:
    from peloton.ride.pacing.review import Review, Section


@with_option_groups
def review(
    file: RideFile,
    asked: PlanOptions,
    outputs: Annotated[Outputs, output_option("the table (.csv) or a picture")] = None,
    as_json: Json = False,
) -> None:
    """Show where a ride won and lost time on its plan, and why. Give the options that `pace` had."""
    from peloton.ride.pacing.review import review as review_ride

    require_outputs((outputs, (".csv", *PICTURES)), reading=[file, *asked.files])
    ride = load_ride(file)
    found = review_ride(asked.plans()[0], ride)
    print_notes(found.notes)
    whole, *segments = (asdict(each) | {"lost_s": each.lost_s} for each in (found.whole, *found.segments))
    if outputs:
        import pandas as pd

        from peloton.plots.pacing import review_figure

        write_outputs(outputs, table=pd.DataFrame(segments), figure=lambda: review_figure(found, asked.units))
    if as_json:
        keys = ("normalised_power_w", "wind_mps", "wind_from_deg", "cda_m2", "notes")
        print_json(whole | {key: getattr(found, key) for key in keys} | {"segments": segments})
    else:
        _print_review(found, asked.units)


def _print_review(found: "Review", units: Units) -> None:
    import numpy as np

    from peloton.ride.pacing.review import CAUSES

    plan, whole = found.plan, found.whole

    def row(each: "Section", words: str) -> list[str]:
        return [
            units.along(each.start_m),
            units.along(each.end_m),
            words,
            f"{each.planned_w:.0f}",
            f"{each.ridden_w:.0f}",
            clock(each.planned_s),
            clock(each.ridden_s),
            *(signed_clock(getattr(each, f"{cause}_s")) for cause in ("lost", *CAUSES)),
        ]

    print(f"{found.ride.name}, over the plan for {plan.course.name}\n")
    slopes = [next(own.slope for own in plan.segments if own.end_m > each.start_m) for each in found.segments]
    print_table(
        [
            f">From {units.length}",
            ">to",
            "",
            ">Plan W",
            ">ridden",
            ">Plan",
            ">ridden",
            ">Lost",
            *(f">{cause}" for cause in CAUSES),
        ],
        [*map(row, found.segments, slopes), row(whole, "in all")],
    )
    print()
    worst = max(found.segments, key=lambda each: each.lost_s)
    say(
        f"You were {clock(abs(whole.lost_s))} {'behind' if whole.lost_s > 0 else 'ahead of'} the plan.",
        f"Most was lost from {units.length} {units.along(worst.start_m)} to {units.along(worst.end_m)}."
        * (worst.lost_s >= 1 and len(found.segments) > 1),
    )
    if ridden_w := found.normalised_power_w:
        say(f"Power: {ridden_w:.0f} W normalised, against {plan.normalised_power_w:.0f} W in the plan.")
    if found.cda_m2:
        planned_wind = plan.outing.air.mean_wind(np.append(0.0, plan.run.time_s))
        shown, planned = (
            wind_words(*wind, units).removeprefix("wind ")
            for wind in ((found.wind_mps, found.wind_from_deg), planned_wind)
        )
        say(f"Wind: the ride shows {shown}; the plan had {planned}.")
        say(f"CdA: the ride shows {found.cda_m2:.3f} m²; the plan had {plan.outing.body.cda_m2:.3f}.")
    say("The model's share is all else, such as position, road, braking and shelter.")
