"""The screenshots that the player takes, which go to the pictures folder."""

import threading
from collections.abc import Callable
from datetime import datetime

from PIL import Image

from common.folders import screenshots_folder
from common.warnings_log import warn
from run.outputs import WritingError, write_picture


def keep_screenshot(picture: Image.Image, alert: Callable[[str], None]) -> None:
    """Compressed on another thread, which the program waits for if it is ending. `alert` hears if it is lost."""
    file = screenshots_folder() / (f"Footplate {datetime.now():%Y-%m-%d %H.%M.%S.%f}"[:-3] + ".png")

    def write() -> None:
        try:
            write_picture(file, picture)
        except WritingError as error:
            warn(file.parent, f"{error} The screenshot is lost.")
            alert(f"The screenshot is not saved: {error.reason}.")

    threading.Thread(target=write).start()
