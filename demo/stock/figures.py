"""What each vehicle weighs and how it pulls and brakes, from the published figures of its class.

Everything is air braked, the steam engine as those still running on the main line are, so any of them work together.
"""

from msgspec.structs import replace

from common.units import BAR, FOOT, GRAVITY_MPS2, HORSEPOWER, INCH, LITRE, MPH, PSI, TONNE
from demo.stock import carriages, diesel, equipment, motion, saloon, steam, wagons
from msts.stock import AirSupply, Brakes, Coupling, Diesel, Engine, Lever, Notch, Steam, Vehicle, Wagon
from msts.stock_looks import Cab3D, FreightAnim

COACH_INTERIOR, TRAILER_INTERIOR, MOTOR_INTERIOR = "interior.s", "trailer_interior.s", "motor_interior.s"
TENDER_COAL = "coal.s"

_SCREW = Coupling(kind="Chain", r0_m=(0.0, 0.04))
_BUCKEYE = Coupling(kind="Automatic", r0_m=(0.0, 0.02))

_AIR = AirSupply(
    main_m3=0.9,
    main_max_pa=9.7 * BAR,
    restart_pa=8.1 * BAR,
    pipe_pa=5 * BAR,
    full_service_pa=1.6 * BAR,
    min_reduction_pa=0.4 * BAR,
)
_TRAIN_BRAKE = Lever(
    step=0.05,
    start=0.5,
    notches=(Notch(0, False, "release"), Notch(0.1, True, "graduatedselflaplimited"), Notch(1, False, "emergency")),
)
_CAB = Cab3D("cab.s", start_deg=(11, 0, 0), limit_deg=(60, 180, 0))
_ENGINE = Engine(cab_view="cab.cvf", air=_AIR, train_brake=_TRAIN_BRAKE, engine_brake=Lever())


def _throttle(notches: int) -> Lever:
    return Lever(step=1 / notches, notches=tuple(Notch(notch / notches) for notch in range(notches + 1)))


def _wagon(kind: str, name: str, length_m: float, tonnes: float, braking: float, coupling: Coupling = _SCREW) -> Wagon:
    """`braking` is the full brake's force as a share of the weight."""
    weight_n = tonnes * TONNE * GRAVITY_MPS2
    brakes = Brakes(
        system="Air_twin_pipe",
        equipment="distributor, auxilary_reservoir, handbrake",
        max_force_n=round(braking * weight_n, -2),
        handbrake_force_n=round(0.04 * weight_n, -2),
        reference_pa=3.8 * BAR,
    )
    wagon = Wagon(
        kind, name, size_m=(2.75, 3.9, length_m), mass_kg=tonnes * TONNE, couplings=(coupling,), brakes=brakes
    )
    return replace(wagon, sound="footplate_wagon.sms")


def _carriage(kind: str, name: str, tonnes: float, seats: int, plan: saloon.Plan, interior: str) -> Wagon:
    first, *others = saloon.seats(plan)
    return replace(
        _wagon(kind, name, carriages.LENGTH_M, tonnes, 0.115, _BUCKEYE),
        wheel_radius_m=carriages.WHEEL_RADIUS_M,
        axles=4,
        bogie_spacing_m=carriages.BOGIE_CENTRES_M,
        passengers=seats,
        sound="footplate_coach.sms",
        inside=replace(first, shape=interior, sound="footplate_coach_inside.sms"),
        other_seats=tuple(others),
        lights=equipment.COACH_LIGHTS,
    )


def _goods(name: str, tonnes: float) -> Vehicle:
    wagon = _wagon("Freight", name, wagons.LENGTH_M, tonnes, 0.08)
    wagon = replace(wagon, lights=equipment.WAGON_LIGHTS)
    return Vehicle(
        replace(wagon, wheel_radius_m=wagons.WHEEL_RADIUS_M, axles=4, bogie_spacing_m=wagons.BOGIE_CENTRES_M)
    )


DIESEL = Vehicle(
    replace(
        _wagon("Engine", "Class 37", diesel.LENGTH_M, 107, 0.09),
        wheel_radius_m=diesel.WHEEL_RADIUS_M,
        bogie_spacing_m=diesel.BOGIE_CENTRES_M,
        cab_eye_m=(-0.72, 3.25, 6.2),
        cab_3d=_CAB,
        sound="footplate_diesel_eng.sms",
        lights=equipment.DIESEL_LIGHTS,
    ),
    replace(
        _ENGINE,
        kind="Diesel",
        sound="footplate_diesel_cab.sms",
        name="Class 37 diesel-electric",
        description="British Railways Class 37 Co-Co, built by English Electric from 1960: 1,750 hp and 90 mph.",
        head_out_m=(1.65, 3.0, 6.6),
        driver_radius_m=diesel.WHEEL_RADIUS_M,
        driven_axles=6,
        max_power_w=1250 * HORSEPOWER,
        max_force_n=247e3,
        continuous_force_n=156e3,
        max_speed_mps=90 * MPH,
        throttle=_throttle(8),
        diesel=Diesel(
            transmission="Electric",
            idle_rpm=450,
            max_rpm=850,
            rpm_per_s=60,
            tank_m3=4046 * LITRE,
            idle_m3_per_h=22 * LITRE,
            full_m3_per_h=350 * LITRE,
            exhausts=equipment.EXHAUSTS,
        ),
    ),
)

UNIT_MOTOR = Vehicle(
    replace(
        _carriage("Engine", "Class 309 motor", 60, 48, saloon.MOTOR, MOTOR_INTERIOR),
        axles=0,
        pantograph_delay_s=3,
        cab_eye_m=(-0.72, 2.75, 8.5),
        cab_3d=_CAB,
        sound="footplate_electric_eng.sms",
        lights=(*equipment.UNIT_LIGHTS, equipment.COACH_LIGHTS[1]),
    ),
    replace(
        _ENGINE,
        kind="Electric",
        sound="footplate_electric_cab.sms",
        name="Class 309 electric unit",
        description="Motor coach of the British Railways Class 309 of 1962: four 210 kW motors at 25 kV, and 100 mph.",
        head_out_m=(1.65, 2.7, 8.8),
        driver_radius_m=carriages.WHEEL_RADIUS_M,
        driven_axles=4,
        max_power_w=840e3,
        max_force_n=80e3,
        continuous_force_n=42e3,
        max_speed_mps=100 * MPH,
        throttle=_throttle(4),
    ),
)

_COAL_KG, _WATER_KG = 7.1 * TONNE, 19.3 * TONNE

STEAM = Vehicle(
    replace(
        _wagon("Engine", "Britannia", steam.LENGTH_M, 95.5, 0.07),
        wheel_radius_m=steam.CARRYING_RADIUS_M,
        axles=3,
        bogie_spacing_m=9.0,
        cab_eye_m=(-0.8, 3.2, -5.75),
        cab_3d=replace(_CAB, start_deg=(11, 13, 0)),
        sound="footplate_steam_eng.sms",
        lights=equipment.STEAM_LIGHTS,
    ),
    replace(
        _ENGINE,
        kind="Steam",
        sound="footplate_steam_cab.sms",
        name="Britannia Pacific",
        description='British Railways Standard Class 7 "Britannia" 4-6-2 of 1951: two cylinders and 250 psi.',
        head_out_m=(1.65, 3.1, -5.3),
        driver_radius_m=motion.DRIVER_RADIUS_M,
        driven_axles=3,
        adhesive_mass_kg=61.7 * TONNE,
        max_speed_mps=90 * MPH,
        throttle=Lever(),
        cutoff=Lever(-0.75, 0.75, 0.05),
        steam=Steam(
            cylinders=2,
            bore_m=20 * INCH,
            stroke_m=28 * INCH,
            pressure_pa=250 * PSI,
            boiler_m3=330 * FOOT**3,
            grate_m2=42 * FOOT**2,
            evaporation_m2=2474 * FOOT**2,
            superheat_m2=718 * FOOT**2,
            boiler_type="Superheated",
            coal_kg=_COAL_KG,
            water_kg=_WATER_KG,
            emitters=equipment.STEAM_EMITTERS,
        ),
    ),
)

TENDER = Vehicle(
    replace(
        _wagon("Tender", "BR1 tender", steam.TENDER_LENGTH_M, 50, 0.07),
        wheel_radius_m=steam.TENDER_WHEEL_RADIUS_M,
        axles=3,
        bogie_spacing_m=4.2,
        coal_kg=_COAL_KG,
        water_kg=_WATER_KG,
        freight_anims=(FreightAnim(TENDER_COAL, 0.0, -steam.COAL_SINKS_M),),
    )
)

COACH = Vehicle(_carriage("Carriage", "Mark 1 open coach", 34, 64, saloon.OPEN, COACH_INTERIOR))
UNIT_TRAILER = Vehicle(_carriage("Carriage", "Class 309 trailer", 35, 64, saloon.OPEN, TRAILER_INTERIOR))
HOPPER = _goods("Stone hopper", 72)
VAN = _goods("Van", 42)
TANK = _goods("Oil tank", 64)
COAL = _goods("Open coal wagon", 70)
TIMBER = _goods("Timber wagon", 56)
