"""What a `.wag` or `.eng` file says, as records in SI. See `stock_reader` and `stock_writer`.

Each field is annotated with the keys that it comes from, so this file is also the table of keys. A number is 0, and
a text or tuple empty, where the file does not say; `physics` estimates those. Pressures are above the atmosphere, or
below it on vacuum-braked vehicles.
"""

from enum import StrEnum
from typing import Annotated

from msts.quantities import (
    AIR_VOLUME,
    AREA,
    ENERGY_DENSITY,
    FORCE,
    HORSEPOWERS,
    LENGTH,
    LIQUID,
    MASS,
    MASS_RATE,
    PLAIN,
    POWER,
    PRESSURE,
    PRESSURE_RATE,
    RESISTANCE,
    SPEED,
    SPEED_MPH,
    TEMPERATURE_RISE,
    TIME,
)
from msts.stock_keys import Key, Numbers, Record
from msts.stock_looks import Cab3D, Emitter, FreightAnim, Light, Seat


class Curve(Record, frozen=True):
    """Force against speed at one setting of a handle."""

    setting: float
    speeds_mps: Numbers
    forces_n: Numbers


class Notch(Record, frozen=True):
    value: float
    smooth: bool = False
    state: str = ""
    """In lower case, without `…BrakesController` and `Start`: "release", "graduatedselflaplimited"."""


class Lever(Record, frozen=True):
    minimum: float = 0.0
    maximum: float = 1.0
    step: float = 0.1
    start: float = 0.0
    notches: tuple[Notch, ...] = ()


class Supply(StrEnum):
    DIESEL = "fueldiesel"
    COAL = "fuelcoal"
    WATER = "fuelwater"
    SAND = "fuelsand"


class Intake(Record, frozen=True):
    z_m: Annotated[float, Key(".", LENGTH)] = 0.0
    width_m: Annotated[float, Key(".", LENGTH, item=1)] = 0.0
    supply: Annotated[str, Key(".", item=2)] = ""
    """A `Supply` in any letter case, or a kind of freight."""


class Coupling(Record, frozen=True):
    kind: Annotated[str, Key("Type")] = ""
    break_n: Annotated[Numbers, Key("Spring/ORTSBreak Spring/Break", FORCE)] = ()
    r0_m: Annotated[Numbers, Key("Spring/r0", LENGTH)] = ()
    """The gap between the bodies at rest, and the gap with the slack drawn out."""
    rigid: Annotated[bool, Key("CouplingHasRigidConnection")] = False
    free_m: Annotated[Numbers, Key("Spring/ORTSTensionR0", LENGTH)] = ()
    travels_m: Annotated[Numbers, Key("Spring/ORTSTensionSlack Spring/ORTSCompressionSlack", LENGTH)] = ()
    forces_n: Annotated[Numbers, Key("Spring/ORTSTensionStiffness Spring/ORTSCompressionStiffness", FORCE)] = ()


class Resistance(Record, frozen=True):
    davis_a_n: Annotated[float, Key("ORTSDavis_A", RESISTANCE)] = 0.0
    davis_b_nspm: Annotated[float, Key("ORTSDavis_B", RESISTANCE)] = 0.0
    davis_c_ns2pm2: Annotated[float, Key("ORTSDavis_C", RESISTANCE)] = 0.0
    friction: Annotated[Numbers, Key("Friction", RESISTANCE, PLAIN, SPEED, RESISTANCE, PLAIN)] = ()
    bearing: Annotated[str, Key("ORTSBearingType")] = ""
    standstill_n: Annotated[float, Key("ORTSStandstillFriction", FORCE)] = 0.0
    merge_speed_mps: Annotated[float, Key("ORTSMergeSpeed", SPEED_MPH)] = 0.0
    trailing_factor: Annotated[float, Key("ORTSTrailLocomotiveResistanceFactor")] = 0.0


class Brakes(Record, frozen=True):
    system: Annotated[str, Key("BrakeSystemType")] = ""
    equipment: Annotated[str, Key("BrakeEquipmentType")] = ""
    max_force_n: Annotated[float, Key("MaxBrakeForce", FORCE)] = 0.0
    handbrake_force_n: Annotated[float, Key("MaxHandbrakeForce", FORCE)] = 0.0
    reference_pa: Annotated[
        float,
        Key(
            "ORTSBrakeForceReferencePressure BrakeCylinderPressureForMaxBrakeBrakeForce "
            "BrakeCylinderPressureForMaxBrakeForce",
            PRESSURE,
            pipe=True,
        ),
    ] = 0.0
    max_service_pa: Annotated[float, Key("ORTSMaxServiceCylinderPressure", PRESSURE)] = 0.0
    triple_valve_ratio: Annotated[float, Key("TripleValveRatio")] = 0.0
    application_paps: Annotated[
        float, Key("MaxApplicationRate BrakeDistributorApplicationRate", PRESSURE_RATE, pipe=True)
    ] = 0.0
    release_paps: Annotated[float, Key("MaxReleaseRate BrakeDistributorReleaseRate", PRESSURE_RATE, pipe=True)] = 0.0
    charging_paps: Annotated[float, Key("MaxAuxilaryChargingRate MaxAuxiliaryChargingRate", PRESSURE_RATE)] = 0.0
    emergency_charging_paps: Annotated[float, Key("EmergencyResChargingRate", PRESSURE_RATE)] = 0.0
    emergency_m3: Annotated[float, Key("EmergencyResCapacity", AIR_VOLUME)] = 0.0
    emergency_ratio: Annotated[float, Key("EmergencyResVolumeMultiplier")] = 0.0
    auxiliary_m3: Annotated[float, Key("ORTSAuxiliaryResCapacity ORTSAuxilaryResCapacity", AIR_VOLUME)] = 0.0
    relay_ratio: Annotated[float, Key("ORTSBrakeRelayValveRatio")] = 0.0
    direct_admission: Annotated[bool, Key("ORTSDirectAdmissionValve")] = False
    cylinder_diameter_m: Annotated[float, Key("ORTSBrakeCylinderSize ORTSBrakeCylinderDiameter", LENGTH)] = 0.0
    cylinders: Annotated[float, Key("ORTSNumberBrakeCylinders")] = 0.0
    shoe_force_n: Annotated[float, Key("ORTSMaxBrakeShoeForce", FORCE)] = 0.0
    shoe_type: Annotated[str, Key("ORTSBrakeShoeType")] = ""
    shoes: Annotated[float, Key("ORTSNumberCarBrakeShoes")] = 0.0
    shoe_friction: Annotated[Numbers, Key("ORTSBrakeShoeFriction")] = ()
    """A table of km/h and coefficient."""
    slide_protection: Annotated[bool, Key("ORTSWheelBrakeSlideProtection")] = False


class Freight(Record, frozen=True):
    shape: Annotated[str, Key("Shape")] = ""
    offset_m: Annotated[Numbers, Key("Offset", LENGTH)] = ()
    flipped: Annotated[bool, Key("Flip")] = False
    full_height_m: Annotated[float, Key("MaxHeight", LENGTH)] = 0.0
    mass_kg: Annotated[float, Key("FreightWeight FreightWeightWhenFull", MASS)] = 0.0
    full_at_start: Annotated[bool, Key("FullAtStart")] = False
    brake_force_n: Annotated[float, Key("FullMaxBrakeForce", FORCE)] = 0.0


class Wagon(Record, frozen=True):
    """The block that every vehicle has."""

    kind: Annotated[str, Key("Type")] = ""
    name: Annotated[str, Key("Name")] = ""
    shape: Annotated[str, Key("WagonShape")] = ""
    size_m: Annotated[Numbers, Key("Size", LENGTH)] = ()
    """Width, height and length."""
    mass_kg: Annotated[float, Key("Mass", MASS)] = 0.0
    centre_of_gravity_m: Annotated[Numbers, Key("CentreOfGravity", LENGTH)] = ()
    wheel_radius_m: Annotated[float, Key("WheelRadius", LENGTH)] = 0.0
    axles: Annotated[float, Key("ORTSNumberAxles")] = 0.0
    wheels: Annotated[float, Key("NumWheels")] = 0.0
    gauge_m: Annotated[Numbers, Key("ORTSTrackGauge", LENGTH)] = ()
    """Parts that add up, such as feet and inches."""
    bogie_spacing_m: Annotated[float, Key("ORTSLengthBogieCentre", LENGTH)] = 0.0
    curtius_kniffler: Annotated[Numbers, Key("ORTSAdhesion/ORTSCurtius_Kniffler")] = ()
    anti_slip: Annotated[bool, Key("AntiSlip")] = False
    pantograph_delay_s: Annotated[float, Key("ORTSPantographs/Pantograph/Delay", TIME)] = 0.0
    coal_kg: Annotated[float, Key("ORTSTenderWagonCoalMass", MASS)] = 0.0
    water_kg: Annotated[float, Key("ORTSTenderWagonWaterMass", MASS)] = 0.0
    passengers: Annotated[float, Key("PassengerCapacity")] = 0.0
    sound: Annotated[str, Key("Sound")] = ""
    freight_anims: Annotated[tuple[FreightAnim, ...], Key("FreightAnim")] = ()
    """The last one counts."""
    empty_mass_kg: Annotated[float, Key("ORTSFreightAnims/WagonEmptyWeight", MASS)] = 0.0
    empty_brake_force_n: Annotated[float, Key("ORTSFreightAnims/EmptyMaxBrakeForce", FORCE)] = 0.0
    fixed_loads: Annotated[tuple[Freight, ...], Key("ORTSFreightAnims/FreightAnimStatic")] = ()
    bulk_loads: Annotated[tuple[Freight, ...], Key("ORTSFreightAnims/FreightAnimContinuous")] = ()
    cab_eye_m: Annotated[Numbers, Key("ORTS3DCab/ORTS3DCabHeadPos", LENGTH)] = ()
    cab_3d: Annotated[Cab3D, Key()] = Cab3D()
    inside: Annotated[Seat | None, Key("Inside")] = None
    other_seats: Annotated[
        tuple[Seat, ...], Key("ORTSAlternatePassengerViewPoints/ORTSAlternatePassengerViewPoint")
    ] = ()
    lights: Annotated[tuple[Light, ...], Key("Lights/Light")] = ()
    couplings: Annotated[tuple[Coupling, ...], Key("Coupling")] = ()
    """Rear, then front. One serves both ends; a third and fourth replace the first two."""
    intakes: Annotated[tuple[Intake, ...], Key("IntakePoint")] = ()
    resistance: Annotated[Resistance, Key()] = Resistance()
    brakes: Annotated[Brakes, Key()] = Brakes()

    @property
    def seats(self) -> tuple[Seat, ...]:
        """Everywhere that a passenger can sit. All are in the shape of the first."""
        return tuple(seat for seat in (self.inside, *self.other_seats) if seat and len(seat.head_m) >= 3)


class DynamicBrake(Record, frozen=True):
    max_force_n: Annotated[float, Key("DynamicBrakesMaximumForce", FORCE)] = 0.0
    min_speed_mps: Annotated[float, Key("DynamicBrakesMinUsableSpeed", SPEED_MPH)] = 0.0
    fading_speed_mps: Annotated[float, Key("DynamicBrakesFadingSpeed", SPEED_MPH)] = 0.0
    effective_speed_mps: Annotated[float, Key("DynamicBrakesMaximumEffectiveSpeed", SPEED_MPH)] = 0.0
    fade_out_speed_mps: Annotated[float, Key("DynamicBrakesMaximumSpeedForFadeOut", SPEED_MPH)] = 0.0
    fade_out_effect: Annotated[float, Key("DynamicBrakesEffectAtMaximumFadeOut")] = 0.0
    delay_s: Annotated[float, Key("DynamicBrakesDelayTimeBeforeEngaging", TIME)] = 0.0
    auto_bail_off: Annotated[bool, Key("DynamicBrakeHasAutoBailOff")] = False
    curves: Annotated[tuple[Curve, ...], Key("ORTSDynamicBrakeForceCurves")] = ()


class PrimeMover(Record, frozen=True):
    idle_rpm: Annotated[float, Key("IdleRPM")] = 0.0
    max_rpm: Annotated[float, Key("MaxRPM")] = 0.0
    rpm_per_s: Annotated[float, Key("ChangeUpRPMpS")] = 0.0
    power_w: Annotated[float, Key("MaximalPower", POWER)] = 0.0
    rpm_by_throttle: Annotated[Numbers, Key("ThrottleRPMTab")] = ()
    """A table of percent and rpm."""
    fuel_by_rpm: Annotated[Numbers, Key("DieselConsumptionTab", PLAIN, LIQUID)] = ()
    """A table of rpm and m³ an hour."""


class Diesel(Record, frozen=True):
    transmission: Annotated[str, Key("DieselEngineType")] = ""
    idle_rpm: Annotated[float, Key("DieselEngineIdleRPM")] = 0.0
    max_rpm: Annotated[float, Key("DieselEngineMaxRPM")] = 0.0
    rpm_per_s: Annotated[float, Key("DieselEngineMaxRPMChangeRate")] = 0.0
    tank_m3: Annotated[float, Key("MaxDieselLevel", LIQUID)] = 0.0
    idle_m3_per_h: Annotated[float, Key("DieselUsedPerHourAtIdle", LIQUID)] = 0.0
    full_m3_per_h: Annotated[float, Key("DieselUsedPerHourAtMaxPower", LIQUID)] = 0.0
    most_smoke: Annotated[float, Key("DieselSmokeEffectMaxMagnitude")] = 0.0
    """1.5 is usual."""
    exhausts: Annotated[tuple[Emitter, ...], Key("Effects/DieselSpecialEffects")] = ()
    prime_movers: Annotated[tuple[PrimeMover, ...], Key("ORTSDieselEngines/Diesel")] = ()
    gear_operation: Annotated[str, Key("GearBoxOperation")] = ""
    gear_speeds_mps: Annotated[Numbers, Key("GearBoxMaxSpeedForGears", SPEED_MPH)] = ()
    gear_forces_n: Annotated[
        Numbers, Key("GearBoxMaxTractiveForceForGears ORTSGearBoxTractiveForceAtSpeed", FORCE)
    ] = ()
    up_gear_at: Annotated[float, Key("GearBoxUpGearProportion")] = 0.0
    down_gear_at: Annotated[float, Key("GearBoxDownGearProportion")] = 0.0


class Steam(Record, frozen=True):
    cylinders: Annotated[float, Key("NumCylinders")] = 0.0
    bore_m: Annotated[float, Key("CylinderDiameter", LENGTH)] = 0.0
    stroke_m: Annotated[float, Key("CylinderStroke", LENGTH)] = 0.0
    low_pressure_cylinders: Annotated[float, Key("LPNumCylinders")] = 0.0
    low_pressure_bore_m: Annotated[float, Key("LPCylinderDiameter", LENGTH)] = 0.0
    gear_ratio: Annotated[float, Key("ORTSSteamGearRatio")] = 0.0
    pressure_pa: Annotated[float, Key("MaxBoilerPressure", PRESSURE)] = 0.0
    boiler_m3: Annotated[float, Key("BoilerVolume", AIR_VOLUME)] = 0.0
    grate_m2: Annotated[float, Key("ORTSGrateArea", AREA)] = 0.0
    evaporation_m2: Annotated[float, Key("ORTSEvaporationArea", AREA)] = 0.0
    superheat_m2: Annotated[float, Key("ORTSSuperheatArea", AREA)] = 0.0
    superheater: Annotated[float, Key("SuperHeater")] = 0.0
    boiler_type: Annotated[str, Key("ORTSSteamBoilerType")] = ""
    superheat_c: Annotated[float, Key("ORTSMaxSuperheatTemperature", TEMPERATURE_RISE)] = 0.0
    """Above the temperature of the boiler."""
    output_kgps: Annotated[float, Key("MaxBoilerOutput", MASS_RATE)] = 0.0
    indicated_w: Annotated[float, Key("ORTSMaxIndicatedHorsepower", HORSEPOWERS)] = 0.0
    calorific_jpkg: Annotated[float, Key("ORTSFuelCalorific", ENERGY_DENSITY)] = 0.0
    coal_kg: Annotated[float, Key("MaxTenderCoalMass", MASS)] = 0.0
    water_kg: Annotated[float, Key("MaxTenderWaterMass", MASS)] = 0.0
    emitters: Annotated[tuple[Emitter, ...], Key("Effects/SteamSpecialEffects")] = ()


class AirSupply(Record, frozen=True):
    """The main reservoir and the driver's brake valves."""

    main_m3: Annotated[float, Key("AirBrakesMainResVolume", AIR_VOLUME)] = 0.0
    main_max_pa: Annotated[float, Key("AirBrakesMainMaxAirPressure", PRESSURE)] = 0.0
    restart_pa: Annotated[float, Key("AirBrakesCompressorRestartPressure", PRESSURE)] = 0.0
    compressor_paps: Annotated[float, Key("ORTSMainResChargingRate", PRESSURE_RATE)] = 0.0
    leak_paps: Annotated[float, Key("TrainPipeLeakRate", PRESSURE_RATE, pipe=True)] = 0.0
    pipe_pa: Annotated[float, Key("TrainBrakesControllerMaxSystemPressure", PRESSURE, pipe=True)] = 0.0
    full_service_pa: Annotated[float, Key("TrainBrakesControllerFullServicePressureDrop", PRESSURE, pipe=True)] = 0.0
    min_reduction_pa: Annotated[float, Key("TrainBrakesControllerMinPressureReduction", PRESSURE, pipe=True)] = 0.0
    overcharge_pa: Annotated[float, Key("ORTSTrainBrakesControllerMaxOverchargePressure", PRESSURE)] = 0.0
    release_paps: Annotated[float, Key("TrainBrakesControllerMaxReleaseRate", PRESSURE_RATE, pipe=True)] = 0.0
    quick_paps: Annotated[float, Key("TrainBrakesControllerMaxQuickReleaseRate", PRESSURE_RATE, pipe=True)] = 0.0
    application_paps: Annotated[float, Key("TrainBrakesControllerMaxApplicationRate", PRESSURE_RATE, pipe=True)] = 0.0
    slow_paps: Annotated[float, Key("ORTSTrainBrakesControllerSlowApplicationRate", PRESSURE_RATE, pipe=True)] = 0.0
    engine_application_paps: Annotated[float, Key("ORTSEngineBrakeApplicationRate", PRESSURE_RATE)] = 0.0
    engine_release_paps: Annotated[float, Key("ORTSEngineBrakeReleaseRate", PRESSURE_RATE)] = 0.0
    cuts_power: Annotated[bool, Key("DoesBrakeCutPower")] = False
    cuts_power_pa: Annotated[float, Key("BrakeCutsPowerAtBrakeCylinderPressure", PRESSURE)] = 0.0


class Monitor(Record, frozen=True):
    alarm_s: Annotated[float, Key("MonitoringDeviceAlarmTimeLimit", TIME)] = 0.0
    brake_s: Annotated[float, Key("MonitoringDeviceMonitorTimeLimit", TIME)] = 0.0
    trigger_mps: Annotated[float, Key("MonitoringDeviceTriggerOnOverspeed", SPEED_MPH)] = 0.0
    critical_mps: Annotated[float, Key("MonitoringDeviceCriticalLevel", SPEED_MPH)] = 0.0
    watches_track: Annotated[bool, Key("MonitoringDeviceTriggerOnTrackOverspeed")] = False
    track_margin_mps: Annotated[float, Key("MonitoringDeviceTriggerOnTrackOverspeedMargin", SPEED_MPH)] = 0.0
    full_brake: Annotated[bool, Key("MonitoringDeviceAppliesFullBrake")] = True
    emergency_brake: Annotated[bool, Key("MonitoringDeviceAppliesEmergencyBrake")] = False


class Engine(Record, frozen=True):
    """The second block of an `.eng`."""

    kind: Annotated[str, Key("Type")] = ""
    """Diesel, Electric, Steam, or Control for a cab car."""
    name: Annotated[str, Key("Name")] = ""
    description: Annotated[str, Key("Description")] = ""
    cab_view: Annotated[str, Key("CabView")] = ""
    sound: Annotated[str, Key("Sound")] = ""
    head_out_m: Annotated[Numbers, Key("HeadOut", LENGTH)] = ()
    driver_radius_m: Annotated[float, Key("WheelRadius", LENGTH)] = 0.0
    driven_axles: Annotated[float, Key("ORTSNumberDriveAxles")] = 0.0
    adhesive_mass_kg: Annotated[float, Key("ORTSDriveWheelWeight", MASS)] = 0.0
    max_power_w: Annotated[float, Key("MaxPower", POWER)] = 0.0
    """At the rail."""
    max_force_n: Annotated[float, Key("MaxForce", FORCE)] = 0.0
    continuous_force_n: Annotated[float, Key("MaxContinuousForce", FORCE)] = 0.0
    max_current_a: Annotated[float, Key("MaxCurrent")] = 0.0
    heating_s: Annotated[float, Key("ORTSContinuousForceTimeFactor", TIME)] = 0.0
    unloading_speed_mps: Annotated[float, Key("ORTSUnloadingSpeed", SPEED)] = 0.0
    max_speed_mps: Annotated[float, Key("MaxVelocity", SPEED)] = 0.0
    sanding_speed_mps: Annotated[float, Key("Sanding", SPEED)] = 0.0
    anti_slip: Annotated[bool, Key("AntiSlip")] = False
    breaker: Annotated[str, Key("ORTSCircuitBreaker")] = ""
    breaker_delay_s: Annotated[float, Key("ORTSCircuitBreakerClosingDelay", TIME)] = 0.0
    script: Annotated[str, Key("ORTSTrainControlSystem ORTSTrainBrakeController ORTSPowerSupply")] = ""
    """A C# script that the file asks for. It is never run."""
    curves: Annotated[tuple[Curve, ...], Key("ORTSMaxTractiveForceCurves ORTSTractionCharacteristics")] = ()
    dynamic_brake: Annotated[DynamicBrake, Key()] = DynamicBrake()
    diesel: Annotated[Diesel, Key()] = Diesel()
    steam: Annotated[Steam, Key()] = Steam()
    air: Annotated[AirSupply, Key()] = AirSupply()
    alerter: Annotated[Monitor | None, Key("VigilanceMonitor")] = None
    overspeed: Annotated[Monitor | None, Key("OverspeedMonitor")] = None
    throttle: Annotated[Lever | None, Key("EngineControllers/Throttle EngineControllers/Regulator")] = None
    cutoff: Annotated[Lever | None, Key("EngineControllers/Cutoff")] = None
    train_brake: Annotated[Lever | None, Key("EngineControllers/Brake_Train")] = None
    engine_brake: Annotated[Lever | None, Key("EngineControllers/Brake_Engine")] = None
    combined: Annotated[str, Key("EngineControllers/Combined_Control", item=5)] = ""
    """The brake that shares the throttle's handle: "dynamic" or "train"."""
    combined_split: Annotated[float, Key("EngineControllers/Combined_Control", item=2)] = 0.5
    """Where on that handle power ends and braking begins."""
    dynamic_lever: Annotated[Lever | None, Key("EngineControllers/Brake_Dynamic")] = None


class Vehicle(Record, frozen=True):
    wagon: Wagon
    engine: Engine | None = None
