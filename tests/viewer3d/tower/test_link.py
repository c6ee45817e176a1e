"""The panel asks the simulator no more often than it must."""

import math

from simulator.tower.views import ListAreas, ReadTower, TakeSignallerResult
from viewer3d.tower.link import Link


def test_questions_that_fall_due_together_take_a_frame_each_and_a_lasting_answer_is_asked_for_once():
    frames = []

    class Doors:
        def query(self, request):
            frames[-1].append(type(request))
            return "answer"

    link = Link(Doors(), is_hurried=True)
    for _ in range(7):
        frames.append([])
        link.begin_frame(0.25)
        answers = [link.ask(ListAreas(), math.inf), link.ask(ReadTower(), 1.0), link.ask(TakeSignallerResult(), 1.0)]
        assert answers == ["answer"] * 3
    assert frames == [[ListAreas, ReadTower, TakeSignallerResult], [], [], [], [ReadTower], [TakeSignallerResult], []]
