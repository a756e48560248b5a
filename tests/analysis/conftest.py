import pytest

from peloton import Scenario


@pytest.fixture(scope="session")
def finale():
    """Three teams over the last climb of the classic: a race of a few milliseconds."""
    return Scenario.load("classic", last_km=14, riders=24)
