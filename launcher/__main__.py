"""`python3 -m launcher`. Written so that a Python too old for the rest can still run it and say so."""

import sys

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("Footplate needs Python 3.11 or newer, from https://www.python.org/. This is " + sys.version.split()[0])

from launcher.main import main

main()
