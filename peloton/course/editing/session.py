"""A map and a course under edit: every state so far, and the roads, route and profile of the present one."""

from dataclasses import dataclass, replace
from pathlib import Path

from peloton.base.errors import InputError, NoAnswerError, blaming
from peloton.course.build.from_track import build_course
from peloton.course.build.line import road_of_trace
from peloton.course.build.on_roads import name_climbs
from peloton.course.build.through_places import through_places
from peloton.course.course import Course
from peloton.course.editing.files import Kept, beside_map, new_course_file
from peloton.course.editing.sketch import Sketch, pinned, sketch_of_course
from peloton.course.road import Road
from peloton.formats.common.files import beside, extension
from peloton.formats.geo import map_edits
from peloton.formats.geo.map_edits import MAX_EDITS, Edit, MapEdits, read_map_edits
from peloton.formats.racing import course_file
from peloton.formats.racing.course_file import Layout, read_layout
from peloton.formats.racing.scenario_file import read_scenario_file
from peloton.maps.editing.edited_map import Edited, base_map
from peloton.maps.roadmap import RoadMap
from peloton.maps.trace import Line, Trace


@dataclass(frozen=True)
class State:
    """The edits and the course at one point of the undo history."""

    edits: tuple[Edit, ...]
    sketch: Sketch


class EditSession:
    """A map and a course under edit, with their undo history.

    `source` is an extract or a file of edits, which need not exist yet. So with `course`, a course file;
    any other course is traced with waypoints and saved in a new file of its own name.

    `trace`, `way` and `course` are None for as long as there is no route; `trouble` then says why.
    """

    def __init__(
        self,
        source: Path,
        *,
        edits: Path | None = None,
        course: str | None = None,
        dem: tuple[Path, ...] = (),
    ) -> None:
        own = extension(source) == ".toml"
        if own and edits:
            raise InputError(f"{source}: is a file of edits already; leave out --edits")
        self.edits_file = Kept(source if own else edits or beside_map(source, "edits"))
        path = self.edits_file.path
        written = read_map_edits(path) if path.exists() else MapEdits()
        self.source = (beside(path, written.map) if written.map else None) if own else source
        self._base, self.dem = base_map(self.source), dem
        with blaming(path):
            self._use(Edited.of(self._base, written.edits))
        self._states, self._at = [State(written.edits, self._open_course(course, written.edits))], 0
        self._saved = self.state
        self._lay(self.state.sketch)

    @property
    def state(self) -> State:
        """The present point of the history."""
        return self._states[self._at]

    @property
    def unsaved(self) -> bool:
        """Whether anything has changed since the last save."""
        return self.state != self._saved

    def can_step(self, by: int) -> bool:
        """Whether there is anything to undo (-1) or to redo (1)."""
        return 0 <= self._at + by < len(self._states)

    def edit(self, edit: Edit) -> None:
        """Apply an edit to the map. One that is refused leaves all as it was."""
        if len(self.state.edits) == MAX_EDITS:
            raise InputError(f"a map takes at most {MAX_EDITS:,} edits")
        self._push(replace(self.state, edits=(*self.state.edits, edit)))

    def redraw(self, sketch: Sketch) -> None:
        """Change the course's waypoints, sprints or feed zones."""
        if sketch != self.state.sketch:
            self._push(replace(self.state, sketch=sketch))

    def step(self, by: int) -> None:
        """Undo with -1, and redo with 1."""
        if self.can_step(by):
            self._follow(self._states[self._at + by])
            self._at += by

    def try_way(self, places: tuple[str, ...]) -> Line | None:
        """The way that other waypoints would give."""
        try:
            return through_places(self.roadmap, places)[0].line(self.roadmap.network)
        except (InputError, NoAnswerError):
            return None

    def save(self) -> list[Path]:
        """Write the edits, and the course if it has a waypoint. Returns the files written."""
        source = self.edits_file.naming(self.source) if self.source else ""
        self.edits_file.save(map_edits.VERSION, MapEdits(source, self.state.edits))
        written, naming = [self.edits_file.path], self.course_file.naming
        if self.state.sketch.layout.places:
            layout = self.state.sketch.laid(self.way)
            layout = replace(layout, map=naming(self.edits_file.path), dem=tuple(map(naming, self.dem)))
            layout = replace(layout, name=layout.name or self.course_file.path.name.partition(".")[0])
            self.course_file.save(course_file.VERSION, layout)
            written.append(self.course_file.path)
        self._saved = self.state
        return written

    def _open_course(self, source: str | None, edits: tuple[Edit, ...]) -> Sketch:
        path = Path(source) if source else beside_map(self.edits_file.path, "course")
        if path.resolve() == self.edits_file.path.resolve():
            raise InputError(f"{path}: holds the map's edits; give the course another name")
        listed = extension(path) == ".toml" and not (path.exists() and read_scenario_file(path))
        layout = read_layout(path) if listed and path.exists() else Layout()
        if not listed or layout.track:
            self.course_file = Kept(new_course_file(path, self.edits_file.path) if source else path)
            course = Course.load(source or path, dem=self.dem)
            if not course.route.road.located:
                raise InputError(f"{path}: is a profile with no positions, so it is on no map")
            with blaming(path):
                return sketch_of_course(self._uncut(edits), course)
        self.course_file = Kept(path)
        self.dem = self.dem or tuple(beside(path, name) for name in layout.dem)
        if not (layout.sprints or layout.feeds):
            return Sketch(layout)
        uncut = self._uncut(edits)
        with blaming(path):
            way = self.try_way(layout.places) or through_places(uncut, layout.places)[0].line(uncut.network)
        return pinned(layout, way)

    def _uncut(self, edits: tuple[Edit, ...]) -> RoadMap:
        """The map with its drawn roads and no other edit, on which to find a course that the others cut."""
        drawn = tuple(edit for edit in edits if edit.action == "draw")
        return self.roadmap if drawn == edits else Edited.of(self._base, drawn).roadmap((), self.source)

    def _push(self, state: State) -> None:
        self._follow(state)
        self._states[self._at + 1 :] = [state]
        self._at += 1

    def _follow(self, state: State) -> None:
        if state.edits != self.state.edits:
            self._use(Edited.of(self._base, state.edits, self.edited))
        rerouted = state.edits != self.state.edits or state.sketch.layout != self.state.sketch.layout
        self._lay(state.sketch, self._road if not rerouted else None)

    def _use(self, edited: Edited) -> None:
        self.edited, self.roadmap = edited, edited.roadmap((), self.source)

    def _lay(self, sketch: Sketch, road: Road | None = None) -> None:
        """`road` is that of the last course, if only its marks have changed."""
        self.course: Course | None = None
        self._road, self.trouble = road, ""
        if road is None:
            self.trace: Trace | None = None
            self.way: Line | None = None
        try:
            if self._road is None and len(sketch.layout.places) > 1:
                self.trace = through_places(self.roadmap, sketch.layout.places)[0]
                self.way = self.trace.line(self.roadmap.network)
                self._road = road_of_trace(self.roadmap.network, self.trace, self.dem)[0]
            if self._road is not None:
                self.course = name_climbs(
                    self.roadmap, build_course(self._road, [], sketch.laid(self.way), [])
                )
        except (InputError, NoAnswerError) as error:
            self.trouble = str(error)
