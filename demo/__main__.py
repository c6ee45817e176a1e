"""`python -m demo FOLDER [PART...]` builds the demo, or some parts of it, for whoever is changing it."""

import sys
from pathlib import Path

from demo.build import PARTS, build

if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1].startswith("-") or not set(sys.argv[2:]) <= set(PARTS):
        sys.exit(f"Usage: python -m demo FOLDER [{' | '.join(PARTS)}]...")
    build(Path(sys.argv[1]).absolute(), lambda _fraction, _step: None, sys.argv[2:])
