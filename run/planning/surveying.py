"""Has another process read a route's track and towns into the cache, while this one loads the planner's kernels."""

import contextlib
from collections.abc import Iterator

from common.pools import start_process, usable_cpus
from common.settings import load_settings
from demo.install import demo_folder
from msts import catalog
from msts.content import Content
from msts.route import load_route
from simulator.passengers.gazetteer import load_gazetteer


@contextlib.contextmanager
def surveying(route: str) -> Iterator[Content]:
    """`route` is a folder or a name. It has been read once the block is over, unless that would have saved no time."""
    others, demo = load_settings().content_roots, demo_folder()
    content, process = Content(catalog.find_route(route, (*others, demo)), demo, others), None
    with contextlib.suppress(OSError):
        process = start_process(_survey, content) if usable_cpus() > 1 else None
    yield content
    if process:
        process.join()


def _survey(content: Content) -> None:
    with contextlib.suppress(Exception):  # The planner will meet the same fault, and report it.
        load_gazetteer(content, load_route(content.route))
