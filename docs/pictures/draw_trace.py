"""`python docs/pictures/draw_trace.py TRACE.json PICTURE.png SPAN` draws the frames round the longest such span.

It makes the picture in threads.md, and needs matplotlib, which is in the `plots` group of dependencies.
"""

import json
import sys
from pathlib import Path

from matplotlib.figure import Figure

_BEFORE_MS, _AFTER_MS = 38, 56
_THREADS = {"MainThread": "Render", "updater_0": "Updater", "sound": "Sound", "loader": "Loader"}
_COLOURS = ("#9db8d9", "#7fc4a4", "#f2c879")
_MARKED = "#ee8272"
_MS_TO_A_LETTER = 0.62


def draw(trace: Path, picture: Path, name: str) -> None:
    events = json.loads(trace.read_text(encoding="utf-8"))["traceEvents"]
    threads = {event["args"]["name"]: event["tid"] for event in events if event["ph"] == "M"}
    spans = sorted((event for event in events if event["ph"] == "X"), key=lambda event: (event["ts"], -event["dur"]))
    marked = max((span for span in spans if span["name"] == name), key=lambda span: span["dur"])
    figure = Figure((12, 3.1), dpi=100, layout="tight")
    axes, row, rows = figure.subplots(), 0.0, []
    for thread in _THREADS:
        open_until_ms, deepest = [], 0
        for span in spans:
            start_ms, length_ms = (span["ts"] - marked["ts"]) / 1000 + _BEFORE_MS, span["dur"] / 1000
            if span["tid"] != threads.get(thread) or not 0 <= start_ms < _BEFORE_MS + _AFTER_MS:
                continue
            open_until_ms = [end_ms for end_ms in open_until_ms if end_ms > start_ms + 0.002]
            depth, deepest = len(open_until_ms), max(deepest, len(open_until_ms))
            colour = _MARKED if span is marked else _COLOURS[depth % len(_COLOURS)]
            axes.barh(row + depth, length_ms, 0.92, start_ms, color=colour, edgecolor="#444", linewidth=0.4)
            if length_ms > _MS_TO_A_LETTER * len(span["name"]):
                axes.text(start_ms + length_ms / 2, row + depth, span["name"], ha="center", va="center", fontsize=8)
            open_until_ms.append(start_ms + length_ms)
        rows.append(row)
        row += deepest + 1.6
    axes.set(xlim=(0, _BEFORE_MS + _AFTER_MS), ylim=(row - 0.8, -0.8), xlabel="ms")
    axes.set_yticks(rows, _THREADS.values())
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(picture)


if __name__ == "__main__":
    draw(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
