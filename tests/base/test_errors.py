import math

import numpy as np
import pytest

from peloton.base.errors import InputError, require_range


@pytest.mark.parametrize(
    ("value", "low", "high", "words"),
    [
        (1_000_001, 1, 1e6, "from 1 to 1,000,000, not 1,000,001"),
        (-1, 0, 2**53, "from 0 to 9,007,199,254,740,992, not -1"),
        (0.00001, 0.001, 2500, "from 0.001 to 2500, not 0.00001"),
        (100.0000001, 0, 100.0, "from 0 to 100, not 100.0000001"),
        (np.float32(7.1), 0.1 + 0.2, 20 / 3, "from 0.3 to 6.66667, not 7.1"),
        (math.nan, 0, 1, "from 0 to 1, not nan"),
        (10**400, 0, 1, "from 0 to 1, not 1.00e+400"),
    ],
    ids=range(7),
)
def test_limits_are_printed_as_people_write_numbers(value, low, high, words):
    with pytest.raises(InputError) as refusal:
        require_range("it", value, low, high)
    assert str(refusal.value) == f"it must be {words}"
