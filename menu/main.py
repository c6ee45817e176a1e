"""The `footplate-menu` command. It imports the window only once it is wanted, so that `--help` is quick."""

import argparse
import contextlib
import multiprocessing
import os
import signal
import sys
import traceback

from common.errors import FatalError
from common.message_box import show_fatal


def main() -> None:
    description = "Opens Footplate's menu. The game has a command line of its own: footplate-run."
    argparse.ArgumentParser(prog="footplate-menu", description=description).parse_args()
    signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads spin, and no matrix here is large.
    try:
        from menu.children import Children
        from menu.window import Menu

        with contextlib.closing(Children()) as children:
            Menu(children).run()
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        if not isinstance(error, FatalError):
            traceback.print_exc()
        text = str(error) if isinstance(error, FatalError) else f"The menu has a fault: {error!r}"
        print(text, file=sys.stderr)
        show_fatal("Footplate cannot continue", text)
        sys.exit(1)
    finally:
        for builder in multiprocessing.active_children():  # Else a demo that is being built would be waited for.
            builder.terminate()
