"""The plan against what happened, and the register that it is drawn from."""

import numpy as np
from pytest import approx

from simulator.commands import SetAutopilot
from simulator.tower.register import Register
from simulator.tower.views import ReadTimeDistance, TakeSignallerResult
from tests.simulator.dispatch.lines import Line, one_loop
from tests.simulator.dispatch.test_duty import playing
from tests.simulator.runs import centres


def test_a_train_the_other_way_is_drawn_where_it_was_beside_its_booked_times():
    line = one_loop()
    leg = line.leg(line.main[-1], line.main[0])
    stop = line.platform(leg, line.platforms[0], arrival_s=60.0, departure_s=90.0, dwell_s=30.0)
    simulator = playing(line.working("Up"), line.working("Down", north=False, stops=(stop,)))
    simulator.apply(SetAutopilot(True))
    simulator.update(150.0)
    front_m = centres(simulator.snapshot(), 1)[0, 2] - 10.0
    simulator.update(900.0)
    graph = simulator.query(ReadTimeDistance(0.0, 2000.0))
    (booked,), (actual,) = graph.threads[1].booked, graph.threads[1].actual
    from_axis_m = 20.0
    assert (graph.along, graph.length_m, [name for _, name, _ in graph.places]) == (0, 8480, ["Loop"])
    assert booked[1:] == ((60, approx(4250 - from_axis_m, abs=2)), (90, approx(4250 - from_axis_m, abs=2)))
    assert np.interp(150.0, *np.array(actual).T) == approx(front_m - from_axis_m, abs=60)
    result = simulator.query(TakeSignallerResult())
    assert graph.threads[1].late_s > 180 and (result.timed, result.on_time, result.delay_s) == (1, 0, 0)
    assert simulator.query(ReadTimeDistance(3000.0, 4000.0)).threads == ()


def test_a_long_day_is_kept_in_a_few_points_and_keeps_its_longest_stand():
    register, at_m = Register(), 0
    for second in range(0, 86_400, 15):
        at_m += 0 if 30_000 <= second < 33_000 else 300 - 200 * (second // 300 % 2)
        register.note(0, (second, 0, at_m), workings=400)
    times_s, _, places_m = np.array(register.traces[0]).T
    assert len(times_s) <= 20 and (times_s[0], times_s[-1]) == (0, 86_385)
    assert np.interp(32_500, times_s, places_m) - np.interp(30_500, times_s, places_m) < 2000


def test_a_place_that_is_reached_only_after_a_reversal_has_a_line_of_its_own():
    line = Line([4000, 1000, 9000], [(600, 2), (600, 2)])
    north, back = line.leg(line.plain[2], line.plain[2]), line.leg(line.plain[1], line.plain[0])
    simulator = playing(line.working("Up", legs=(north, back)), line=line)
    graph = simulator.query(ReadTimeDistance(0.0, 1.0, area=0))
    assert (len(graph.lines), graph.length_m, [area for _, _, area in graph.places]) == (2, 5480, [1, 0])
