"""Invented names for riders and teams. Any likeness to real ones is chance."""

from collections.abc import Iterator
from itertools import count
from random import Random

# For each language: men's first names, women's, and surnames that are made up to sound right
_NAMES = (
    ("Luc Remi Anatole Bastien Gaspard Thibaud", "Maud Elise Oriane Lucie",
     "Belrieux Montardin Clervallon Vausenac Rochetin Damiraud Peyrassol Quennevat Lestrac Goubriel "
     "Trevidec Sarlande Jouvenac Orcival Fauchery Nivolet Etchart Bramont Cazaubon Pradinel Ulmet Verchot"),
    ("Dario Nino Tullio Ennio Fabio Marzio", "Ilaria Noemi Greta Viola",
     "Castedoni Bramucci Tornavini Valdaretti Zanolfi Morgassi Pievano Scalvetti Ludrini Orsenza Fiorasi "
     "Ghedaro Nardello Cuneotti Ravasco Degiuli Sabbione Tessaldi Iseppo Quarenga Lanzetto Bergonzo"),
    ("Joris Teun Lowie Sietse Maarten Wessel", "Femke Sanne Lieke Roos",
     "Oosterdonk Berkhout Hazelveld Rietbroek Elzenkamp Verdoncq Claessaert Dekempe Schorrel Wuytens "
     "Tielemaat Noordhuis Kruisbeek Maelfeyt Goedhuys Zandstee Uytendaal Lammerink Ijsselt Poelaert"),
    ("Iker Unai Nestor Ramiro Saul Adrian", "Ainara Nerea Alba Irati",
     "Arribide Zubilanda Olazondo Garategui Mendirreta Etxabarri Valcorba Quintanal Sobrarbe Lujambio "
     "Carrascon Torrubia Nogales Pedrosal Figueral Ibarzun Robledal Urtasabel Hontoria Dovalle"),
    ("Anders Eirik Troels Viggo Sune Halvor", "Sigrid Freja Tuva Liv",
     "Lindbakke Skovstad Fjellvik Norrgaard Almholt Havnsund Tveitan Egelund Kjaerby Rosvold Brattli "
     "Ulfeldt Dalsmo Isaksrud Myrvang Gravlund Stenbro Ostrem Vinterby Jernaes"),
    ("Owen Callum Rhys Toby Ewan Lachlan", "Holly Imogen Tess Cara",
     "Ashcombe Thornwick Marbury Penstow Wynford Halloway Dunleary Kerrimore Fairlow Corrigal Blythorn "
     "Elsworthy Greyling Ockenden Rathbourne Sedgemere Tolliver Yardell Lockyard Innesley"),
    ("Jonte Moritz Urs Veit Lenz Florian", "Wiebke Maren Jule Svea",
     "Eschenrieder Falkmoser Birkegger Tannauer Rautenbach Kienzler Hollerich Zumwald Dornseif Gschwendt "
     "Lechleitner Oberhuf Pfannholz Steinlach Weidling Amrhein Uhlenbusch Niedrist Jochberg Morlach"),
    ("Matej Zdenek Luka Borut Jarek Tomas", "Zala Hanka Mirka Neza",
     "Brezinsek Javorec Kolarnik Dobransky Smrekovec Topolic Hrastnar Vrbovsky Zelenjak Pokornik Lipovsek "
     "Gorjanc Cernoch Wrzosek Mlinarek Rakovnik Sedlarz Ostrozny Fialek Ujcic"),
    ("Nuno Caio Duarte Efrain Jairo Wilmer", "Ines Marisol Yenny Catarina",
     "Alvorada Penedono Serpilho Trancoso Guatavita Chivata Zipacon Ramiriqui Sogamoz Esteval Mourisco "
     "Oliveiral Barrancho Fundao Lousan Nemocon Cucaita Tibasosa Varzim Jarmelo"),
)  # fmt: skip
_SPONSORS = (
    "Altura Borealis Cobalto Dunmore Estrel Ferrovia Granvel Halcyon Isarco Juniper Kestrel Lumera Marenco "
    "Nordlys Orvane Pellam Quercia Rivaldo Solvane Tramont Ulmara Verdano"
)


def rider_names(random: Random, *, women: bool) -> Iterator[str]:
    """Give distinct names without end. Surnames repeat only after all are used."""
    surnames = [
        (surname, (hers if women else his).split())
        for his, hers, names in _NAMES
        for surname in names.split()
    ]
    surnames.sort(key=lambda _: random.random())
    picks = [int(12 * random.random()) for _ in surnames]
    for lap in count():
        for (surname, firsts), pick in zip(surnames, picks, strict=True):
            initial = f" {chr(ord('A') + lap // 4)}." if lap >= 4 else ""
            yield f"{firsts[(pick + lap) % len(firsts)]}{initial} {surname}"


def team_names() -> Iterator[str]:
    """Give distinct names of teams without end."""
    for lap in count(1):
        yield from (name if lap == 1 else f"{name} {lap}" for name in _SPONSORS.split())
