"""The two phases of the planner, on any graph of track: `primary` to `coarse`, then `search` for a `company`.

`company` lists what a stop and a train can be. Here `p` is a set of points, whose two branches are starred so that no
train goes from one to the other:

```python
from simulator.planner.core.coarse import CoarseGraph
from simulator.planner.core.company import Bonus, Company, Stop, Train
from simulator.planner.core.primary import Edge
from simulator.planner.core.search import best_runs

edges = {"trunk": Edge("A", "p"), "left": Edge("p", "B", (True, False)), "right": Edge("p", "C", (True, False))}
graph = CoarseGraph(stops={"A", "B", "C"}, edges=edges)
stops = {"A": Stop(10, home=True), "B": Stop(50), "C": Stop(30)}
company = Company(stops, [Train(stops=3)], [Bonus(40, ("A", "C"))])
print(best_runs(graph, company).revenue)  # 80
graph.update(remove=["right"])
print(best_runs(graph, company).runs[0].edges)  # ('left', 'trunk')
```
"""
