"""Draw the bundled courses: `python scripts/make_courses.py courses`. The roads and names are invented."""

import cmath
import json
import math
import random
import sys
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from peloton.base.geometry import Plane
from peloton.formats.tracks.gpx import write_gpx
from peloton.formats.tracks.track import Track


@dataclass(frozen=True)
class Style:
    """A kind of road: the ranges of its straights, bend radii and turns, and how much it rolls."""

    straight_m: tuple[float, float]
    radius_m: tuple[float, float]
    turn_deg: tuple[float, float]
    roll_frac: float


OPEN = Style((500, 2400), (150, 700), (8, 40), 0.007)
DYKE = Style((1500, 4000), (200, 600), (5, 20), 0.001)
ROLLING = Style((120, 700), (60, 300), (15, 60), 0.028)
VALLEY = Style((200, 900), (120, 450), (15, 50), 0.010)
LANE = Style((60, 350), (35, 140), (15, 65), 0.014)
TOWN = Style((200, 550), (10, 18), (65, 95), 0.004)
STRAIGHT = Style((5000, 5000), (100, 100), (0, 0), 0.0)
HAIRPINS = Style((120, 330), (60, 200), (15, 35), 0.012)


@dataclass
class Drawing:
    """A road drawn leg by leg. Points are north + i east, in metres."""

    name: str
    seed: int
    origin: Plane
    height_m: float
    heading_rad: float = 0.0
    settings: dict[str, object] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.random = random.Random(self.seed)
        self.points, self.along_m, self.heights_m = [0j], [0.0], [self.height_m]
        self.tables: list[tuple[str, dict[str, object]]] = []
        self.leg_start_km = 0.0

    @property
    def km(self) -> float:
        return round(self.along_m[-1] / 1000, 2)

    def leg(self, km: float, compass_deg: float, to_height_m: float, style: Style) -> "Drawing":
        """Wander toward a compass direction for `km`, ending at a height."""
        self.leg_start_km, first, end_m = self.km, len(self.points) - 1, self.along_m[-1] + km * 1000
        aim_rad = math.radians(compass_deg)
        self._bend(self._off(aim_rad), style.radius_m[0])
        side = 1
        while end_m - self.along_m[-1] > 1:
            self._straight(min(self.random.uniform(*style.straight_m), end_m - self.along_m[-1]))
            if end_m - self.along_m[-1] < 2 * style.radius_m[1] + 60:
                continue
            if style is HAIRPINS and self.random.random() < 0.4:
                side = -side  # across the hillside the other way, turning through its fall line
                across_rad = side * math.radians(self.random.uniform(66, 80))
                self._bend(self._off(aim_rad) + across_rad, self.random.uniform(9, 14))
                continue
            toward_rad = self._off(aim_rad + (side * math.radians(62) if style is HAIRPINS else 0))
            turn_rad = math.radians(self.random.uniform(*style.turn_deg))
            turn_rad = math.copysign(turn_rad, toward_rad + self.random.uniform(-0.7, 0.7) * turn_rad)
            self._bend(turn_rad, self.random.uniform(*style.radius_m))
        self._rise(first, to_height_m, style.roll_frac)
        return self

    def street(self, east_m: float, north_m: float, to_height_m: float) -> "Drawing":
        """Go straight to a corner."""
        self.leg_start_km, first = self.km, len(self.points) - 1
        length_m, self.heading_rad = cmath.polar(complex(north_m, east_m) - self.points[-1])
        self._straight(length_m)
        self._rise(first, to_height_m, 0)
        return self

    def mark(self, table: str, name: str, **more: object) -> "Drawing":
        """A sprint, feed zone or summit here."""
        self.tables.append((table, {"name": name, "km": self.km, **more}))
        return self

    def sector(self, **road: object) -> "Drawing":
        """The surface or width of the last leg."""
        self.tables.append(("sectors", {"from_km": self.leg_start_km, "to_km": self.km, **road}))
        return self

    def save(self, folder: Path, stem: str) -> None:
        points = np.array(self.points)
        lat_deg, lon_deg = self.origin.locate(points.imag, points.real)
        track = Track(np.round(self.heights_m, 1), lat_deg.round(6), lon_deg.round(6), name=self.name)
        write_gpx(folder / f"{stem}.gpx.gz", track)
        top = {"version": 1, "name": self.name, "track": f"{stem}.gpx.gz", **self.settings}
        blocks = [_keys(top), *(f"[[{table}]]\n{_keys(keys)}" for table, keys in self.tables)]
        (folder / f"{stem}.toml").write_text("\n".join(blocks), encoding="utf-8")

    def _off(self, aim_rad: float) -> float:
        return math.remainder(aim_rad - self.heading_rad, math.tau)

    def _straight(self, length_m: float) -> None:
        steps = math.ceil(length_m / 100)
        for _ in range(steps):
            self.points.append(self.points[-1] + cmath.rect(length_m / steps, self.heading_rad))
            self.along_m.append(self.along_m[-1] + length_m / steps)

    def _bend(self, turn_rad: float, radius_m: float) -> None:
        steps = max(math.ceil(min(abs(turn_rad) / 0.15, abs(turn_rad) * radius_m / 9)), 1)
        for _ in range(steps):
            self.heading_rad += turn_rad / steps / 2
            self._straight(abs(turn_rad) * radius_m / steps)
            self.heading_rad += turn_rad / steps / 2

    def _rise(self, first: int, to_height_m: float, roll_frac: float) -> None:
        """Heights for the new points: an even slope, and waves that die out at both ends."""
        along_m = np.array(self.along_m[first + 1 :]) - self.along_m[first]
        share = along_m / along_m[-1]
        heights_m = self.heights_m[-1] + share * (to_height_m - self.heights_m[-1])
        for wavelength_m in (1300, 2700, 5200):
            halves = round(2 * along_m[-1] / wavelength_m * self.random.uniform(0.8, 1.2))
            amplitude_m = roll_frac * wavelength_m / math.tau * self.random.uniform(-0.9, 0.9)
            heights_m += amplitude_m * np.sin(math.pi * halves * share)
        self.heights_m += heights_m.tolist()


def _keys(table: dict[str, object]) -> str:
    return "".join(f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in table.items())


def flat() -> Drawing:
    road = Drawing("Ronde van de Zeewind", 1, Plane(52.4, 5.4), 12, math.radians(20))
    road.leg(2, 20, 10, TOWN).leg(24, 35, 18, OPEN).leg(12, 80, 42, ROLLING).leg(1.5, 60, 38, TOWN)
    road.leg(19, 10, 8, OPEN).leg(16, 310, 3, DYKE).sector(width_m=6).mark("feeds", "Molenhoek")
    road.leg(1.5, 270, 5, TOWN).leg(15, 265, 9, OPEN).leg(1, 265, 9, STRAIGHT).mark("sprints", "Oosterzijl")
    road.leg(21, 320, 2, DYKE).sector(width_m=5.5).leg(2, 250, 4, TOWN).leg(13, 235, 14, OPEN)
    road.mark("feeds", "Zandwerve").leg(22, 185, 3, DYKE).sector(width_m=6).leg(16, 140, 8, OPEN)
    road.leg(2.6, 170, 6, OPEN).sector(width_m=9).leg(1.4, 100, 6, STRAIGHT).sector(width_m=9)
    return road


def classic() -> Drawing:
    road = Drawing(
        "Omloop van de Zeven Bergen", 2, Plane(50.9, 3.4), 25, math.radians(120), {"one_day": True}
    )
    road.leg(2, 120, 28, TOWN).leg(28, 110, 45, OPEN).leg(20, 160, 70, ROLLING)
    road.leg(0.8, 160, 70, STRAIGHT).mark("sprints", "Sint-Aldegem").leg(9, 210, 50, ROLLING)
    road.leg(2.2, 250, 58, LANE).sector(surface="cobbles", width_m=4.5).leg(14, 200, 40, ROLLING)
    road.mark("feeds", "Meerzele").leg(4, 215, 42, VALLEY)
    # Name, km, compass, summit, cobbled; then the km, compass and end height of the way to the next.
    bergs = [
        ("Kraaienberg", 2.4, 230, 175, False, 17, 270, 45),
        ("Oude Galgberg", 2.0, 200, 150, True, 14, 300, 35),
        ("Hoogbos", 3.1, 260, 215, False, 16, 350, 50),
        ("Duivelsmuur", 0.9, 20, 152, True, 13, 60, 40),
        ("Vossenkouter", 1.8, 10, 160, False, 11, 320, 30),
        ("Kapelleberg", 2.2, 280, 165, True, 6, 0, 55),
        ("Steile Steen", 0.7, 50, 138, True, 4, 20, 45),
    ]
    for name, km, compass_deg, top_m, cobbled, on_km, on_deg, valley_m in bergs:
        road.leg(km, compass_deg, top_m, LANE).mark("climbs", name)
        road.sector(**({"surface": "cobbles", "width_m": 4} if cobbled else {"width_m": 5.5}))
        road.leg(1, compass_deg, top_m - 6, LANE).leg(2.2, on_deg, valley_m + 20, LANE).sector(width_m=5.5)
        road.leg(on_km - 3.2, on_deg, valley_m, ROLLING)
        if name == "Hoogbos":
            road.mark("feeds", "Ter Linde").leg(3, 10, 48, VALLEY)
            road.leg(2.6, 30, 52, LANE).sector(surface="cobbles", width_m=4).leg(2, 0, 50, VALLEY)
    road.leg(7, 40, 24, OPEN).leg(1, 80, 24, STRAIGHT).sector(width_m=8)
    return road


def mountain() -> Drawing:
    road = Drawing("Val-Sereine to Pic des Aigles", 3, Plane(44.6, 6.0), 480, math.radians(70))
    road.leg(1.5, 70, 485, TOWN).leg(15, 80, 560, VALLEY).leg(4.6, 40, 820, LANE)
    road.mark("climbs", "Côte de Sainte-Orse").leg(5, 70, 610, LANE).leg(13, 30, 680, VALLEY)
    road.leg(0.8, 30, 682, STRAIGHT).mark("sprints", "Pont-d'Arvelle").leg(5, 10, 770, VALLEY)
    road.leg(6, 350, 1160, LANE).leg(10, 340, 1940, HAIRPINS).sector(width_m=6)
    road.mark("climbs", "Col de la Grande Combe").leg(8, 320, 1330, HAIRPINS).sector(width_m=6)
    road.leg(9, 290, 850, LANE).leg(11, 260, 720, VALLEY).mark("feeds", "Les Fontanes").leg(
        5, 250, 760, VALLEY
    )
    road.leg(4, 215, 1030, LANE).leg(5.5, 230, 1450, HAIRPINS).sector(width_m=5.5)
    road.mark("climbs", "Col du Loup Gris").leg(5, 250, 1090, HAIRPINS).sector(width_m=5.5)
    road.leg(8, 270, 690, LANE).leg(12, 310, 640, VALLEY).mark("feeds", "Bourg-Valmeyre")
    road.leg(1.2, 330, 645, TOWN).leg(7, 350, 720, VALLEY).leg(3, 20, 960, LANE)
    road.leg(9.9, 10, 1770, HAIRPINS).sector(width_m=6).leg(0.5, 30, 1798, STRAIGHT)
    return road.mark("climbs", "Pic des Aigles")


def circuit() -> Drawing:
    road = Drawing("Grand Prix de Belrive", 4, Plane(46.8, 4.8), 180, settings={"laps": 12, "width_m": 8})
    road.street(450, 0, 180).sector(width_m=10).street(900, 60, 181).street(930, 480, 184)
    road.street(1380, 520, 186).street(1500, 700, 189).street(1480, 950, 200).street(1330, 1180, 216)
    road.street(1080, 1290, 229).mark("climbs", "Rampe du Château", category="4").street(620, 1330, 227)
    road.street(590, 1030, 219).sector(width_m=6).street(210, 1060, 210).street(-80, 1240, 201)
    road.street(-420, 1260, 194).street(-700, 1080, 188).street(-760, 620, 183)
    road.street(-1120, 560, 182).sector(width_m=6).street(-1150, 150, 180).street(-950, 10, 180)
    road.street(-700, 0, 180).mark("feeds", "Quai des Tanneurs", laps=[4, 8])
    return road.street(0, 0, 180).sector(width_m=10).mark("sprints", "Place du Marché", laps=[3, 6, 9])


def time_trial() -> Drawing:
    road = Drawing("Chrono des Vignes", 5, Plane(47.1, 4.9), 220, math.radians(180), {"time_trial": True})
    road.leg(1.5, 180, 222, TOWN).leg(9, 200, 235, OPEN).leg(3, 260, 250, VALLEY).leg(2.1, 300, 362, LANE)
    road.mark("climbs", "Côte du Clos Perdu").leg(4, 350, 350, VALLEY).leg(3.4, 30, 245, LANE)
    road.leg(7, 20, 226, OPEN).leg(1.4, 90, 222, TOWN).leg(0.6, 110, 222, STRAIGHT)
    return road


if __name__ == "__main__":
    for draw in (flat, classic, mountain, circuit, time_trial):
        draw().save(Path(sys.argv[1]), draw.__name__.replace("_", "-"))
