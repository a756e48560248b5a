"""Invented names for riders and teams, put together from parts. Any likeness to real ones is chance."""

from collections.abc import Iterator
from itertools import count, product
from random import Random

# For each language: men's first names, women's, and the heads and tails of surnames
_PARTS = (
    ("Luc Remi Anatole Bastien Gaspard", "Maud Elise Oriane Lucie", "Bel Mont Cler Vau Roche Dam", "fort rieux vallon senac ardin"),
    ("Dario Nino Tullio Ennio Fabio", "Ilaria Noemi Greta Viola", "Cast Bram Torn Vald Zan Morg", "aretti olini ucci avini edoni"),
    ("Joris Teun Lowie Sietse Maarten", "Femke Sanne Lieke Roos", "Ooster Berk Hazel Wester Elzen Riet", "kamp donk veld hout broek"),
    ("Iker Unai Nestor Ramiro Saul", "Ainara Nerea Alba Irati", "Arri Zubi Olaz Gara Mendi Etxe", "tegui landa ondo bide rreta"),
    ("Anders Eirik Troels Viggo Sune", "Sigrid Freja Tuva Liv", "Lind Skov Fjell Norr Alm Hav", "gaard stad vik holt bakke"),
    ("Owen Callum Rhys Toby Ewan", "Holly Imogen Tess Cara", "Ash Thorn Mar Pen Wyn Hal", "combe wick bury ford stow"),
    ("Jonte Moritz Urs Veit Lenz", "Wiebke Maren Jule Svea", "Eschen Falken Birken Tannen Rauten Erlen", "rieder moser egger bach auer"),
    ("Matej Zdenek Luka Borut Jarek", "Zala Hanka Mirka Neza", "Brez Javor Kolar Dobr Smrek Topol", "nik ovec insek ansky ic"),
)  # fmt: skip
_SPONSORS = (
    "Altura Borealis Cobalto Dunmore Estrel Ferrovia Granvel Halcyon Isarco Juniper Kestrel Lumera Marenco "
    "Nordlys Orvane Pellam Quercia Rivaldo Solvane Tramont Ulmara Verdano"
)


def rider_names(random: Random, *, women: bool) -> Iterator[str]:
    """Distinct names. Surnames repeat only after all 240 are used."""
    surnames = [
        (head + tail, (hers if women else his).split())
        for his, hers, heads, tails in _PARTS
        for head, tail in product(heads.split(), tails.split())
    ]
    surnames.sort(key=lambda _: random.random())
    picks = [int(20 * random.random()) for _ in surnames]
    for lap in count():
        for (surname, firsts), pick in zip(surnames, picks, strict=True):
            initial = f" {chr(ord('A') + lap // 4)}." if lap >= 4 else ""
            yield f"{firsts[(pick + lap) % len(firsts)]}{initial} {surname}"


def team_names() -> Iterator[str]:
    for lap in count(1):
        yield from (name if lap == 1 else f"{name} {lap}" for name in _SPONSORS.split())
