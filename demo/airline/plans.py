"""The measurements of airports and aircraft, which their models and their movements share. Constants only.

An airport's origin is the middle of its ground. Planes take off and land along +Z, and the terminal is towards +X.
"""

from typing import NamedTuple

FOLDER = "GLOBAL/AIRLINE"
LIVERY_TEXTURE = "livery0.ace"
"""The first airline's. The others have the next numbers."""

RUNWAY_X_M, STAND_X_M, TERMINAL_X_M = -100.0, 72.0, 100.0
"""The taxiway is at 0."""
STAND_PITCH_M = 48.0
PAVED_M = 0.2
"""Above the levelled ground."""
BANK_M = 75.0
"""The edge of the ground, over which it slopes to meet the country."""
TAXIWAY_M = 18.0


class AirportPlan(NamedTuple):
    file: str
    half_m: float
    """Of the runway's length."""
    runway_width_m: float
    stands: int
    exit_z_m: float
    tower_m: float
    hangars: int

    def stand_z_m(self, stand: int) -> float:
        return (stand % self.stands - self.stands // 2 + 0.5) * STAND_PITCH_M

    @property
    def apron_z_m(self) -> tuple[float, float]:
        return self.stand_z_m(0) - STAND_PITCH_M / 2, self.stand_z_m(self.stands - 1) + STAND_PITCH_M / 2

    @property
    def entry_z_m(self) -> float:
        return TAXIWAY_M / 2 - self.half_m


AIRPORTS = (
    AirportPlan("airfield.s", 420.0, 30.0, 3, 411.0, 13.0, 1),
    AirportPlan("airport.s", 790.0, 40.0, 6, 560.0, 22.0, 2),
    AirportPlan("city_airport.s", 1160.0, 46.0, 12, 480.0, 36.0, 3),
)


class AircraftPlan(NamedTuple):
    """Its origin is on the ground, between the main wheels."""

    file: str
    length_m: float
    radius_m: float
    axis_m: float
    """The height of the fuselage's middle."""
    span_m: float
    engine_x_m: float
    is_jet: bool
    run_m: float
    lift_off_mps: float

    @property
    def wing_y_m(self) -> float:
        return self.axis_m + self.radius_m * (-0.55 if self.is_jet else 0.92)

    @property
    def wing_tip_m(self) -> tuple[float, float, float]:
        """Its leading edge, on the right."""
        rise, sweep = (0.085, -0.3) if self.is_jet else (0.02, 0.035)
        return self.span_m / 2, self.wing_y_m + rise * self.span_m / 2, sweep * self.span_m / 2

    @property
    def hub_m(self) -> tuple[float, float, float]:
        """Of the right propeller."""
        return self.engine_x_m, self.wing_y_m - 0.22 * self.radius_m, 0.155 * self.length_m


AIRCRAFT = (
    AircraftPlan("commuter.s", 16.5, 0.98, 1.65, 18.0, 2.7, False, 380.0, 42.0),
    AircraftPlan("turboprop.s", 22.7, 1.38, 2.05, 24.6, 4.05, False, 560.0, 52.0),
    AircraftPlan("long_turboprop.s", 27.2, 1.38, 2.05, 27.0, 4.05, False, 800.0, 57.0),
    AircraftPlan("jet.s", 33.0, 1.6, 3.15, 28.0, 4.7, True, 1100.0, 68.0),
    AircraftPlan("large_jet.s", 39.0, 1.98, 3.75, 35.0, 5.8, True, 1500.0, 74.0),
)
GEAR, PROPELLERS = 1, (2, 3)
"""The numbers of an aircraft's parts."""
