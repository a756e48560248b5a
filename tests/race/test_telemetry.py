import pandas as pd
import pytest

from peloton import Race, Scenario
from peloton.formats.common.frames import write_frames
from peloton.race.output import telemetry


@pytest.mark.parametrize("course", ["flat", "time-trial"])
def test_telemetry_written_in_parts_is_that_of_the_whole_race(course, tmp_path, monkeypatch):
    monkeypatch.setattr(telemetry, "_ROWS_A_PART", 16 * 3)  # parts end within the sprint, too
    scenario = Scenario.load(course, last_km=2, riders=16)
    whole, streamed = Race(scenario, record=True), Race(scenario, record=True)
    results = whole.run().results
    write_frames(tmp_path / "steps.parquet", telemetry.telemetry_parts(streamed))
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "steps.parquet"), whole.telemetry())
    assert streamed.telemetry().empty
    assert streamed.run().results.equals(results)
    given = pd.concat(telemetry.telemetry_parts(kept := Race(scenario, record=True), keep=True))
    assert pd.concat(telemetry.recorded_parts(kept)).to_numpy().tolist() == given.to_numpy().tolist()
