import pytest

from peloton import InputError, RoadMap
from peloton.maps.places import position


@pytest.fixture
def find(land):
    places = [
        ((0, 0), {"place": "town", "name": "Sant Julià de Lòria"}),
        ((9000, 0), {"place": "town", "name": "Großdorf", "name:fr": "Grand-Village"}),
        ((500, 0), {"place": "hamlet", "name": "el Vilar"}),
        ((8000, 0), {"place": "hamlet", "name": "El Vilar"}),
        ((4000, 0), {"place": "locality", "name": "Grossdorf"}),
        ((3000, 0), {"mountain_pass": "yes", "name": "Coll d’Ordino"}),
    ]
    streets = [([(east_m, 0), (east_m + 200, 0)], {"name": "Carrer Major"}) for east_m in (0, 200, 8800)]
    numbered = ([(400, 0), (8800, 0)], {"name": "Valley Road", "ref": "CG-2"})
    gazetteer = RoadMap.load(land.map(*streets, numbered, places=places)).prepared.gazetteer
    return lambda text: round((gazetteer.find(text).lon_deg - 3) / (land.at(1, 0)[1] - 3))


@pytest.mark.parametrize(
    ("text", "east_m"),
    [
        ("  sant JULIA de loria ", 0),
        ("Sant-Julià", 0),
        ("grossdorf", 9000),
        ("grand village", 9000),
        ("coll d'ordino", 3000),
        ("el vilar, Grossdorf", 8000),
        ("Carrer Major, Grossdorf", 8900),
        ("cg-2", 4600),
        ("valley road", 4600),
    ],
)
def test_names_forgive_case_accents_and_punctuation(find, text, east_m):
    assert find(text) == east_m


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Atlantis", "no place or street on the map is called 'Atlantis'"),
        ("Grosdorf", "did you mean Großdorf"),
        ("el Vilar", r"ambiguous.*hamlet near Sant Julià de Lòria, 45\.0000,3\.0064.*near Großdorf"),
        ("Carrer Major", "ambiguous"),
        ("", "is no place"),
        ("42,5,1,5", "is no place"),
        ("145.2,3", "latitude 145.2 is outside"),
    ],
)
def test_a_name_that_means_no_one_place_is_refused(find, text, message):
    with pytest.raises(InputError, match=message):
        find(text)


@pytest.mark.parametrize(
    "text",
    [
        "-30.5,1.25",
        "-30.5, 1.25",
        "(-30.5 1.25)",
        "−30,5; 1,25",
        "-30,5 1,25",
        "30.5S 1.25E",
        "30.5° s, 1.25° e",
    ],
)
def test_positions_as_people_write_them(text):
    assert (position(text).lat_deg, position(text).lon_deg) == (-30.5, 1.25)
