"""The numbers of the model, as a table for people to read."""

import pandas as pd

from peloton.engine.params.catalogue import declared, unit_of


def parameters() -> pd.DataFrame:
    """List every number that shapes a race, by the name that a scenario's `parameters` takes.

    The columns are `value` (one number, or a pair between which something changes evenly), `unit`, `low` and
    `high` (the range that is allowed), `meaning` and `origin`.
    """
    frame = pd.DataFrame(declared().values(), index=pd.Index(declared(), name="name"))
    frame.insert(1, "unit", frame.index.map(unit_of))
    return frame
