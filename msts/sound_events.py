"""The numbers of the events that a `Discrete_Trigger` in a sound file waits for."""

from enum import IntEnum


class Event(IntEnum):
    """On vehicles: those of MSTS, then from 101 those of Open Rails, and from 900 Footplate's own."""

    DYNAMIC_BRAKE_ON = 2
    DYNAMIC_BRAKE_OFF = 3
    SANDER_ON = 4
    SANDER_OFF = 5
    WIPERS_ON = 6
    WIPERS_OFF = 7
    HORN_ON = 8
    HORN_OFF = 9
    BELL_ON = 10
    BELL_OFF = 11
    COMPRESSOR_ON = 12
    COMPRESSOR_OFF = 13
    BRAKE_APPLYING = 14
    REVERSER_MOVED = 15
    THROTTLE_MOVED = 16
    TRAIN_BRAKE_MOVED = 17
    ENGINE_BRAKE_MOVED = 18
    DYNAMIC_BRAKE_MOVED = 20
    ENGINE_BRAKE_APPLYING = 21
    ENGINE_BRAKE_RELEASING = 22
    POWER_ON = 23
    POWER_OFF = 24
    INJECTOR_2_ON = 27
    INJECTOR_2_OFF = 28
    INJECTOR_1_ON = 30
    INJECTOR_1_OFF = 31
    DAMPER_MOVED = 32
    BLOWER_MOVED = 33
    COCKS_MOVED = 34
    FIRE_DOOR_MOVED = 36
    LIGHT_SWITCHED = 37
    FIRE_DOOR_OPENED = 40
    FIRE_DOOR_SHUT = 41
    SAFETY_VALVE_ON = 42
    SAFETY_VALVE_OFF = 43
    PANTOGRAPH_UP = 45
    PANTOGRAPH_DOWN = 46
    PANTOGRAPH_SWITCHED = 47
    ALERTER_RESET = 48
    BRAKE_RELEASING = 54
    ALERTER_ON = 56
    ALERTER_OFF = 57
    COUPLED = 58
    UNCOUPLED = 61
    DOORS_OPENED = 105
    DOORS_SHUT = 106
    MIRRORS_OUT = 107
    MIRRORS_IN = 108
    FIRST_BEAT = 121
    """Two beats a turn for each cylinder are numbered from here, over two turns of the driving wheels."""
    COCKS_OPENED = 137
    COCKS_SHUT = 138
    BRAKE_STEADY = 139
    PIPE_RISING = 141
    PIPE_FALLING = 142
    PIPE_STEADY = 143
    CAB_LIGHT_SWITCHED = 161
    FIRST_AXLE = 900
    """An axle, of up to four, crosses a rail joint."""
    BLOWER_ON = 904
    BLOWER_OFF = 905
    SLACK_TAKEN_UP = 906
    TIGHT_CURVE_ENTERED = 907
    TIGHT_CURVE_LEFT = 908
    SHOVELLED = 909


CROSSING_CLOSES, CROSSING_OPENS = 3, 4
