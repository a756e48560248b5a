"""Every case of some Moving AI benchmarks: how long A* takes, and how far it is from the published length.

python benchmarks/off_road.py FILE.map...
"""

import sys
import time
from pathlib import Path

import numpy as np

from peloton.formats.geo.obstacles import read_map
from peloton.routing.grid import a_star

a_star(np.ones((1, 1), dtype=bool), (0, 0), (0, 0))  # compiles it
for path in map(Path, sys.argv[1:]):
    passable, errors, start_s = read_map(path), [], time.process_time()
    for *ends, length in np.loadtxt(f"{path}.scen", skiprows=1, usecols=range(4, 9)):
        x, y, to_x, to_y = map(int, ends)
        cells = a_star(passable, (y, x), (to_y, to_x))
        errors.append(abs(np.hypot(*np.diff(cells, axis=0).T).sum() - length))
    each_ms = 1000 * (time.process_time() - start_s) / len(errors)
    print(
        f"{path.name}: {len(errors):,} cases, {each_ms:.2f} ms each, off by {max(errors):.1e} at most",
        flush=True,
    )
