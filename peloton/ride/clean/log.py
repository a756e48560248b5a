"""A log with all that is sound in it kept, and notes on the rest."""

import numpy as np

from peloton.base.arrays import Floats, running_median
from peloton.base.geometry import steps_m
from peloton.base.text import counted
from peloton.formats.tracks.device_log import Log, Samples, on_earth
from peloton.ride.clean.distance import measure_distance
from peloton.ride.clean.positions import mend_positions
from peloton.ride.clean.times import mend_times

_RANGES = {"heart_rate_bpm": (20, 250), "cadence_rpm": (0, 250), "temperature_c": (-40, 60)}
_MOST_W = 2600.0  # track sprinters peak at about 2,500 W
# A spike lasts a sample or two: it is over this power, and this many times the samples either side.
_SPIKE_W, _SPIKE_FACTOR = 900.0, 2.5
_AIRLINER_MPS = 200.0


def clean(log: Log) -> tuple[Samples, list[str]]:
    """Mend a log, and say what was done. Times and distances then rise, or else are NaN throughout."""
    samples, notes = dict(log.samples), list(log.notes)
    placed = on_earth(samples["lat_deg"], samples["lon_deg"])
    if nowhere := int((~placed & (np.abs(samples["lat_deg"] * samples["lon_deg"]) > 0)).sum()):
        notes.append(f"dropped {counted(nowhere, 'position')} not on Earth; positions must be in degrees")
    for channel in ("lat_deg", "lon_deg"):
        samples[channel] = np.where(placed, samples[channel], np.nan)
    for channel, (low, high) in _RANGES.items():
        sound = (samples[channel] >= low) & (samples[channel] <= high)
        samples[channel] = np.where(sound & np.any(samples[channel][sound]), samples[channel], np.nan)
    samples, clock_notes = mend_times(samples)
    if _is_too_fast(samples):
        clock_notes = ["ignored the times, by which nobody could have ridden this; check their unit"]
        samples["time_s"] = np.full_like(samples["time_s"], np.nan)
    samples, position_notes = mend_positions(samples)
    samples["distance_m"], distance_notes = measure_distance(samples)
    samples["power_w"], power_notes = _sound_power_w(samples["power_w"])
    del samples["speed_mps"], samples["segment"]
    return samples, [*notes, *clock_notes, *position_notes, *distance_notes, *power_notes]


def _is_too_fast(samples: Samples) -> bool:
    placed = ~np.isnan(samples["lat_deg"])
    step_m = steps_m(samples["lat_deg"][placed], samples["lon_deg"][placed])
    return bool((step_m > _AIRLINER_MPS * np.diff(samples["time_s"][placed])).sum() > max(len(step_m) / 2, 3))


def _sound_power_w(power_w: Floats) -> tuple[Floats, list[str]]:
    rows = np.flatnonzero(~np.isnan(power_w))
    read_w = power_w[rows]
    if not (read_w > 0).any():
        notes = ["the power is zero throughout, so there was no meter"] if rows.size else []
        return np.full_like(power_w, np.nan), notes
    spikes = (read_w < 0) | (read_w > _MOST_W)
    if len(rows) > 5:
        spikes |= (read_w > _SPIKE_W) & (read_w > _SPIKE_FACTOR * running_median(read_w, 2))
    if not spikes.any():
        return power_w, []
    power_w = power_w.copy()
    power_w[rows[spikes]] = np.nan
    return power_w, [
        f"dropped {counted(int(spikes.sum()), 'power spike')} of up to {read_w[spikes].max():,.0f} W"
    ]
