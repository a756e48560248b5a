"""The engine's vocabulary. Files and tables carry the names, and no rule reads the order of the members."""

from enum import IntEnum, auto

NOBODY = -1


class Task(IntEnum):
    """What a rider has been told to do."""

    SIT_IN = 0
    SET_TEMPO = auto()
    CHASE = auto()
    ATTACK = auto()
    MARK = auto()
    BRIDGE = auto()
    WORK = auto()
    SIT_ON = auto()
    SOLO = auto()
    PROTECT = auto()
    GO_BACK = auto()
    PACE_CLIMB = auto()
    LEAD_OUT = auto()
    SPRINT = auto()
    SIT_UP = auto()
    GRUPPETTO = auto()
    TIME_TRIAL = auto()
    STOP = auto()
    WAIT_TO_SPRINT = auto()
    HUNT_POINTS = auto()
    RIDE_IN_THE_TRAIN = auto()
    FETCH_BOTTLES = auto()
    CARRY_BOTTLES = auto()
    MOVE_UP = auto()


class Priority(IntEnum):
    """Who gave an order. `orders.py` says which gives way to which."""

    ROUTINE = 0
    PACE = auto()
    FINISH = auto()
    POINTS = auto()
    STOPPAGE = auto()
    MOVE = auto()
    USER = auto()
    MISHAP = auto()


class Pace(IntEnum):
    """What the pace of the bunch is for."""

    POSITION = 0
    CLOSE_A_MOVE = auto()
    LEASH = auto()
    CHASE = auto()
    DEFEND = auto()
    THIN_OUT = auto()
    ECHELON = auto()


class Mishap(IntEnum):
    NONE = 0
    CRASH = auto()
    PUNCTURE = auto()


class Reason(IntEnum):
    """The reason for a task. Each name reads as the end of a sentence that starts with the task."""

    TO_SAVE_HIS_LEGS = 0
    ON_ORDERS_FROM_THE_CAR = auto()
    TO_MAKE_THE_BREAK = auto()
    TO_CLOSE_A_MOVE_HIS_TEAM_MISSED = auto()
    TO_KEEP_THE_BREAK_ON_A_LEASH = auto()
    TO_BRING_THE_LEADERS_BACK = auto()
    TO_KEEP_HIS_LEADER_IN_FRONT = auto()
    TO_THIN_OUT_THE_GROUP = auto()
    TO_SPLIT_THE_RACE_IN_THE_WIND = auto()
    TO_STAY_AWAY = auto()
    TO_REACH_THE_GROUP_AHEAD = auto()
    TO_LEAVE_HIS_RIVALS_BEHIND = auto()
    TO_STAY_WITH_A_RIVAL = auto()
    TO_WAIT_FOR_THE_SPRINT = auto()
    TO_LAUNCH_HIS_SPRINTER = auto()
    TO_WIN = auto()
    TO_TAKE_THE_POINTS = auto()
    FOR_A_PLACING = auto()
    TO_HELP_HIS_LEADER = auto()
    TO_GET_BACK_ON = auto()
    TO_LIMIT_HIS_LOSSES = auto()
    TO_MAKE_THE_TIME_LIMIT = auto()
    WITH_A_TEAM_MATE_UP_THE_ROAD = auto()
    WITH_NOTHING_LEFT = auto()
    WITH_HIS_WORK_DONE = auto()
    TO_WAIT_FOR_THE_BUNCH = auto()
    AFTER_A_CRASH = auto()
    WITH_A_PUNCTURE = auto()
    PAST_THE_LINE = auto()
    TO_FETCH_BOTTLES = auto()
    WITH_BOTTLES_FOR_HIS_TEAM = auto()
    WHILE_THE_ROAD_IS_CLOSED = auto()
    TO_DEFEND_THE_LEAD = auto()
    TO_SET_UP_A_SPRINT = auto()
    TO_TAKE_THE_NEXT_TURN = auto()


class Stance(IntEnum):
    """How a rider relates to the group round him."""

    FOLLOW = 0  # holds a wheel
    WORK = auto()  # goes to the front and pulls
    GO = auto()  # rides his own, higher pace; only those who MARK follow him
    MARK = auto()
    EASE = auto()  # rides his own, lower pace; nobody follows him
    STOP = auto()


class Aim(IntEnum):
    """What a rider is doing about his place, second by second."""

    HOLD = 0
    LEAD = auto()  # nobody to follow: he rides at his own power
    ADVANCE = auto()
    TOWED = auto()  # on the wheel of a team-mate who is moving up
    DRIFT = auto()  # lets the others by
    FADE = auto()  # cannot hold the wheel


class Status(IntEnum):
    WAITING = 0
    RACING = auto()
    FINISHED = auto()
    ABANDONED = auto()


class Duty(IntEnum):
    """What a car is there to follow."""

    BUNCH = 0
    BREAK = auto()
    TAIL = auto()


class Trigger(IntEnum):
    TIME = 0
    DISTANCE = auto()
    GAP = auto()


class EventKind(IntEnum):
    """The kinds of event."""

    ATTACK = 0
    CLEAR = auto()
    BREAK = auto()
    JOIN = auto()
    GAP = auto()
    CHASE = auto()
    TEMPO = auto()
    CATCH = auto()
    SPLIT = auto()
    DROP = auto()
    CRACK = auto()
    RETURN = auto()
    GRUPPETTO = auto()
    CRASH = auto()
    PUNCTURE = auto()
    ABANDON = auto()
    LAST_KM = auto()
    SPRINT = auto()
    FAVOURITE = auto()
    HALT = auto()
    RESTART = auto()
    CLIMB_OFF = auto()
    VIRTUAL_LEADER = auto()


class Pause(IntEnum):
    """Reason the engine handed control back."""

    TIME_REACHED = 0
    BUFFER_FULL = auto()
    RACE_OVER = auto()
