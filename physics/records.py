"""The arrays that hold a train: a row per car, a row per engine, and one row for the cab.

A row has its figures and its state side by side, so splitting a train is slicing and saving it is copying. Every field
is eight bytes, which leaves no padding to spoil a hash. Signed quantities are positive towards the train's front.
Pressures are above the atmosphere, so a vacuum is negative. Air is counted in Pa·m³, which is mass at one temperature.
"""

from enum import IntEnum
from typing import Any

import numpy as np

from physics.controls import TRAVELLING, Control

TICK_S = 0.02
STANDING_MPS = 0.1
"""A train that is slower than this counts as standing."""
COUPLER_STEPS = 5
"""Couplers are stiff, so motion takes this many steps in a tick."""
ATMOSPHERE_PA = 101_325.0
SHOE_SAMPLES = 32
SHOE_ROOT_KMH = 0.6
"""Shoe friction is sampled at the squares of this number's multiples, in km/h: closely where it changes fast."""
MOST_SETTINGS, MOST_SPEEDS, MOST_GEARS, RPM_SAMPLES = 16, 48, 10, 9

Row = Any
"""One element of these arrays. Kernels use its fields as attributes, and Python by name."""


class Valve(IntEnum):
    PIPED = 0
    TRIPLE = 1
    DISTRIBUTOR = 2
    VACUUM = 3
    MANUAL = 4


class Motive(IntEnum):
    NONE = 0
    """A cab car."""
    PLAIN = 1
    """Motors with a supply of their own."""
    DIESEL = 2
    ELECTRIC = 3
    STEAM = 4


class Penalty(IntEnum):
    NONE = 0
    ALERTER = 1
    OVERSPEED = 2


BROKE, OVERTURNED, DERAILED, HIT_BUFFERS, PENALISED, FAILED = (1 << bit for bit in range(6))
"""Bits of a car's `events`."""


def _real(names: str, *shape: int) -> list[Any]:
    return [(name, "f8", shape) for name in names.split()]


def _whole(names: str) -> list[Any]:
    return [(name, "i8") for name in names.split()]


LINK = [
    # The connection to the car behind. Its draft gear loads along two lines, to the knee and on to solid.
    *_real("pitch_m half_slack_m knee_m knee_n solid_m solid_n lock_npm damping_nspm unloading break_n"),
    *_real("stretch_m gear_n coupler_n"),
    *_whole("parted hose"),
    *_real("flow_pam3ps flow_limit_pam3ps"),
]

CAR = np.dtype(
    [
        *_real("position_m speed_mps rolled_m inertia_kg"),
        *_real("drive_n drag_n"),  # this tick's signed push, and the dry friction against it
        *_whole("sliding"),
        *LINK,
        *_real("length_m bogie_spacing_m mass_kg"),
        *_real("davis_a_n davis_b_nspm davis_c_ns2pm2 trailing_factor starting_n merge_speed_mps"),
        *_real("gravity_n traction_n extra_force_n brake_n resistance_n curvature_per_m"),
        *_whole("flipped in_tunnel wired derailed events"),
        *_real("impact_mps tipping_mps2 gravity_height_m roll_r roll_rps"),
        *_real("grip_a grip_b grip_c"),  # Curtius-Kniffler
        # Brakes. `cylinder_air` is what the automatic brake has put in; `cylinder_pa` includes the engine brake.
        *_whole("valve twin_pipe electro_pneumatic direct_admission slide_protection front_cock rear_cock"),
        *_whole("linked applied in_emergency bailing"),  # linked: the hoses reach here from the cab
        *_real("pipe_m pipe_m3 pipe_pa lagged_pa auxiliary_pa emergency_pa control_pa under_piston_pa"),
        *_real("cylinder_air automatic_pa straight_pa cylinder_pa bailed_pa"),
        *_real("auxiliary_m3 emergency_m3 cylinder_m3 reference_pa service_limit_pa emergency_limit_pa"),
        *_real("apply_m3ps emergency_m3ps release_m3ps charge_m3ps emergency_charge_m3ps"),  # choked flows
        *_real("vent_s quick_s"),  # since an emergency was sensed; since the triple valve last changed over
        *_whole("has_retainer"),
        *_real("retained_pa retained_m3ps"),
        *_real("max_brake_n handbrake_n handbrake shoe_kn shoe_k2 shoe_k3"),
        *_real("shoe_friction", SHOE_SAMPLES),
        *_real("memory", 4),  # a plug-in's own state
    ]
)

CURVES = np.dtype(
    [
        *_whole("setting_count speed_count"),
        *_real("settings", MOST_SETTINGS),
        *_real("speeds_mps", MOST_SPEEDS),
        *_real("forces_n", MOST_SETTINGS, MOST_SPEEDS),
    ]
)

ENGINE = np.dtype(
    [
        *_whole("car motive powered anti_slip slipping auto_bail_off"),
        *_real("max_force_n continuous_force_n power_w power_exponent max_speed_mps unloading_speed_mps"),
        *_real("load load_per_s supply heat heating_s dynamic dynamic_delay_s"),
        *_real("adhesive_kg wheel_inertia_kg slip_mps sand_kg sanding_speed_mps compressor_pam3ps"),
        *_real("straight_apply_per_s straight_release_per_s"),
        # Diesel
        *_real("rpm idle_rpm max_rpm rpm_per_s fuel_m3 tank_m3"),
        *_real("rpm_by_throttle fuel_by_throttle_m3ps", RPM_SAMPLES),
        *_whole("gears gear manual_gears"),
        *_real("up_gear_at down_gear_at shifting_s"),
        *_real("gear_speeds_mps gear_forces_n", MOST_GEARS),
        # Electric
        *_real("pantograph pantograph_delay_s live_s breaker_delay_s"),
        *_whole("manual_breaker"),
        # Steam. `swept_m2` is the cylinders' volume per metre run, so mean pressure times it is force.
        *_real("swept_m2 turns_per_m max_cutoff superheat_c max_boiler_pa boiler_m3 grate_m2 calorific_jpkg"),
        *_real("rated_kgps boiler_pa boiler_c boiler_kg chest_pa exhaust_kgps fire_kg burn_kgps feed_kgps"),
        *_real("coal_kg max_coal_kg water_kg max_water_kg"),
        *_whole("blowing_off plug_melted"),
        ("traction", CURVES),
        ("braking", CURVES),
    ]
)

CAB = np.dtype(
    [
        *_real(" ".join(Control)),  # where each handle stands
        *_real("moving", len(TRAVELLING)),
        *_whole("lead facing steps happened weather vacuum electro_pneumatic steam_cab dynamic_set_up"),
        *_real("dynamic_s speed_limit_mps"),
        # The driver's valve. For a vacuum brake its pressures are depths of vacuum.
        *_real("system_pa full_service_pa min_reduction_pa application_paps leak_paps equalising_pa"),
        *_real("lowest_pa highest_pa prompt_pa rise_paps fall_paps ep_demand wire_demand"),
        *_whole("feeds cut_out venting suppressing tripped compressing"),
        *_real("main_pa main_m3 main_max_pa restart_pa cuts_power_pa"),
        *_real("straight_least straight_most straight_speed"),
        *_real("brake_wanted straight_wanted"),  # what an autopilot is steering each handle to; negative if nothing
        *_whole("steering"),
        # Safety devices
        *_real("idle_s alarm_s alerter_brake_s over_s overspeed_delay_s overspeed_mps track_margin_mps"),
        *_whole("penalty alerter_vents overspeed_vents"),
    ]
)

KNOT = np.dtype([*_real("distance_m height_m gradient curvature_per_m"), *_whole("tunnel wired")])
