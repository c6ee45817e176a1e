"""Who may send which command or query over the network. A type that is not listed cannot even be decoded.

The simulator itself sees to it that a driver's commands reach only that driver's train.
"""

from run.remote.greeting import Role
from simulator import commands, queries, shunting
from simulator.activity import views as activity
from simulator.passengers import queries as passengers
from simulator.tower import commands as signalling
from simulator.tower import views as tower

_DRIVING = (
    commands.MoveControl,
    commands.ReleaseControl,
    commands.SetControl,
    commands.ToggleControl,
    commands.EmergencyBrake,
    commands.ThrowPoints,
    commands.ThrowJunction,
    commands.SetAutopilot,
    commands.ChangeCab,
    commands.Uncouple,
    commands.ConnectHoses,
    commands.SetHose,
    commands.SetAngleCock,
    commands.SetHandbrake,
    commands.RechargeBrakes,
    commands.Refuel,
    commands.SetManual,
    commands.AskToPass,
    commands.TakeOver,
)
_SIGNALLING = (
    signalling.TakeControl,
    signalling.HandBack,
    signalling.SetRoute,
    signalling.CancelRoute,
    signalling.MovePoints,
    signalling.HoldSignal,
)

MAY_GIVE: dict[type[commands.Command], Role] = {
    **dict.fromkeys(_DRIVING, Role.DRIVER),
    **dict.fromkeys(_SIGNALLING, Role.SIGNALLER),
}
REFUSALS = {
    Role.DRIVER: "Only a driver may do that",
    Role.SIGNALLER: "Only a signaller may do that: join again, and choose the signal box",
    None: "That cannot be changed over a network",
}
"""By the role that a command needs."""

MAY_ASK: tuple[type, ...] = (
    queries.AlongTrain,
    queries.ExplainSignal,
    queries.LineAhead,
    queries.ListSeats,
    queries.ListTrains,
    queries.LookAhead,
    queries.ReadInstruments,
    queries.TakeReadings,
    shunting.FindRails,
    shunting.LookRound,
    activity.ReadBriefing,
    activity.ReadNotices,
    activity.ReadSchedule,
    activity.TakeResult,
    passengers.ExplainTraveller,
    passengers.ReadAboard,
    passengers.ReadBoard,
    passengers.ReadCrowds,
    passengers.ReadOutlook,
    passengers.ReadWays,
    passengers.TakeSurvey,
    passengers.TraceTrack,
    tower.ExplainTrain,
    tower.ListAreas,
    tower.LocateTrains,
    tower.ReadArea,
    tower.ReadTimeDistance,
    tower.ReadTower,
    tower.SurveyAreas,
    tower.TakeSignallerResult,
    tower.TraceRoute,
    tower.TryRoutes,
)
"""Anyone who is seated may."""
