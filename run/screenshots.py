"""Writes pictures of the screen to files."""

import io
import threading
from datetime import datetime
from pathlib import Path

from PIL import Image

from common.atomic import write_whole
from common.errors import FatalError
from common.folders import screenshots_folder
from common.warnings_log import warn
from run.report import explaining


def keep_screenshot(picture: Image.Image) -> None:
    """Compressed on another thread, which the program waits for if it is ending."""
    name = f"Footplate {datetime.now():%Y-%m-%d %H.%M.%S.%f}"[:-3] + ".png"
    threading.Thread(target=_save_or_warn, args=(picture, screenshots_folder() / name)).start()


def save_picture(picture: Image.Image, file: Path) -> None:
    data = io.BytesIO()
    picture.save(data, "JPEG" if file.suffix.lower() in (".jpg", ".jpeg") else "PNG", compress_level=3, quality=90)
    with explaining(file):
        write_whole(file, data.getvalue())


def _save_or_warn(picture: Image.Image, file: Path) -> None:
    try:
        save_picture(picture, file)
    except FatalError as error:
        warn(file.parent, f"{error} The screenshot is lost.")
