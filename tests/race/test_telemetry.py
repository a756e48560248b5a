import pandas as pd
import pytest

from peloton import Race, Scenario
from peloton.formats.common.frames import write_frames


@pytest.mark.parametrize("course", ["flat", "time-trial"])
def test_telemetry_written_in_parts_is_that_of_the_whole_race(course, tmp_path, monkeypatch):
    monkeypatch.setattr("peloton.race.race._ROWS_A_PART", 16 * 3)  # parts end within the sprint, too
    scenario = Scenario.load(course, last_km=2, riders=16)
    whole, streamed = Race(scenario, record=True), Race(scenario, record=True)
    results = whole.run().results
    write_frames(tmp_path / "steps.parquet", streamed.telemetry_to_come())
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "steps.parquet"), whole.telemetry())
    assert streamed.telemetry().empty
    assert streamed.run().results.equals(results)
    kept = Race(scenario, record=True)
    given = pd.concat(kept.telemetry_to_come(keep=True))
    assert pd.concat(kept.telemetry_so_far()).to_numpy().tolist() == given.to_numpy().tolist()
