"""The options of `footplate-run check`. What it does is in `run.checking`, which is slow to import."""

from typing import Annotated

from typer import Argument, Option

from run.ending import reporting
from run.options import AsJson


def check(
    folder: Annotated[str, Argument(metavar="FOLDER", help="A route's folder or name, or a whole install.")],
    whole: Annotated[bool, Option("--all", help="List every problem, not just a few of each cause.")] = False,
    as_json: AsJson = False,
) -> None:
    """List what is missing, broken or repaired in a route or an install."""
    with reporting(message_box=False):
        from run.checking.listing import as_json_text, as_text
        from run.checking.survey import survey

        result = survey(folder)
        print(as_json_text(result) if as_json else as_text(result, whole=whole))
