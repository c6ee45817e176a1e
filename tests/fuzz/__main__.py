"""`python -m tests.fuzz [TARGET...]`: fuzzes those whose names start so, or all, and prints each fault once.

FOOTPLATE_FUZZ_ROUNDS is how many rounds to run, or a range of cases such as `17:18`, which repeats case 17. Two sets
run only when named: `look` gives the changed files to `inspect`, `check` and the menu, and `real` changes real files,
from FOOTPLATE_TEST_CONTENT. The status is 1 if there is a fault.
"""

import faulthandler
import os
import sys
import tempfile
import time
from pathlib import Path

from common.folders import cache_folder
from demo.install import demo_folder

_STUCK_S = 600
"""Of real time. A kernel that never returns cannot be interrupted, so the process ends, and says where it was."""


def main(wanted, folder):
    from tests.fuzz import harness, targets  # Only now is it settled where the kernels are kept.

    first, _, end = os.environ.get("FOOTPLATE_FUZZ_ROUNDS", "1").rpartition(":")
    faults, readers = set(), set()
    for name, target in targets.chosen(wanted, folder):
        found, started_s, refused = harness.readers_of(target), time.process_time(), 0
        assert found, f"{name}: {target.file} is never opened"
        readers |= found
        numbers = range(int(first), int(end)) if first else range(int(end) * target.weight)
        for number in numbers:
            faulthandler.dump_traceback_later(_STUCK_S, exit=True)
            outcome = harness.run_case(name, target, number)
            refused += outcome.refused
            if outcome.fault and (place := outcome.fault.split()[0]) not in faults:
                faults.add(place)
                print(f"FAULT {name} {number}: {outcome.fault}", flush=True)
        print(f"{name}: {len(numbers)} cases, {refused} refused, {time.process_time() - started_s:.1f} s", flush=True)
    print("Read by:", *sorted(name for name in readers if name.startswith("read_")))
    return int(bool(faults))


if __name__ == "__main__":
    faulthandler.enable()
    os.environ["FOOTPLATE_DEMO"] = str(demo_folder())
    os.environ.setdefault("NUMBA_CACHE_DIR", str(cache_folder() / "kernels"))
    with tempfile.TemporaryDirectory(prefix="footplate-fuzz-") as scratch:
        os.environ["FOOTPLATE_HOME"] = str(Path(scratch, "home"))
        sys.exit(main(sys.argv[1:], Path(scratch)))
