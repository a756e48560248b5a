"""Race the invented WorldTour field through an invented season, and write it to `courses/season`."""

from pathlib import Path

import pandas as pd

import peloton
from peloton.formats.common.frames import write_frame

FOLDER = Path(__file__).parents[1] / "courses" / "season"
TOURS = {
    "Tour of the Coast": "2025-03-04",
    "Tour of the Lakes": "2025-04-22",
    "Tour of the Passes": "2025-06-10",
}
STAGES = [("flat", "flat"), ("circuit", "hilly"), ("time-trial", "itt"), ("flat", "flat")]
STAGES += [("mountain", "summit"), ("mountain", "summit")]
CLASSICS = {"Quarry Classic": "2025-03-23", "Millers' Round": "2025-04-06"}


def main() -> None:
    calendar = [(name, None, day, "classic", "cobbles") for name, day in CLASSICS.items()]
    for name, first_day in TOURS.items():
        days = pd.date_range(first_day, periods=len(STAGES)).strftime("%Y-%m-%d")
        calendar += [(name, at + 1, days[at], *stage) for at, stage in enumerate(STAGES)]
    sheets = []
    for seed, (name, stage, day, course, kind) in enumerate(sorted(calendar, key=lambda race: race[2])):
        sheet = peloton.Race(peloton.Scenario.load(course), seed=seed).run().results
        sheet = sheet.assign(
            race=name, stage=stage, date=pd.Timestamp(day).date(), kind=kind, gap_s=sheet["gap_s"].round()
        )
        sheets.append(sheet[["race", "stage", "date", "kind", "rank", "name", "gap_s", "status"]])
    FOLDER.mkdir(exist_ok=True)
    write_frame(
        FOLDER / "results.csv", pd.concat(sheets).astype(dict.fromkeys(("stage", "rank", "gap_s"), "Int64"))
    )
    riders = pd.DataFrame(peloton.Field.load().riders).assign(level="worldtour")
    write_frame(FOLDER / "start-list.csv", riders[["bib", "name", "team", "mass_kg", "level"]])


if __name__ == "__main__":
    main()
