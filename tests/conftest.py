from pathlib import Path

import pytest

DATA = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared_data():
    """The folder of real stages, rides and maps, which is not part of the project."""
    if not DATA.is_dir():
        pytest.skip("the real stages, rides and maps are not here")
    return DATA
