"""The manual's links lead somewhere, the files that it names exist, and it leaves out no option."""

import re
from pathlib import Path

import pytest
import typer

from run.main import app

PROJECT = Path(__file__).parent.parent
PAGES = [PROJECT / "README.md", PROJECT / "CHANGELOG.md", *sorted((PROJECT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.+)$", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(page, link):
    file, _, anchor = link.partition("#")
    target = page.parent / file if file else page
    return target.exists() and (not anchor or anchor in anchors(target))


@each_page
def test_every_relative_link_and_anchor_resolves(page):
    links = re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page))
    assert [link for link in links if not resolves(page, link)] == []


@each_page
def test_every_source_file_that_is_named_exists(page):
    folders = "|".join(["docs", *(marker.parent.name for marker in PROJECT.glob("*/__init__.py"))])
    paths = re.findall(rf"(?<=[` ])(?:{folders})/[\w/.]*[\w/]", page.read_text("utf-8"))
    assert [path for path in paths if not (PROJECT / path).exists()] == []


def test_the_readme_leads_to_every_page():
    assert [page.name for page in PAGES[1:] if f"({page.relative_to(PROJECT).as_posix()}" not in prose(PAGES[0])] == []


def test_every_option_of_every_command_is_described():
    commands = [each for each in typer.main.get_command(app).commands.values() if not each.hidden]
    shown = [option for each in commands for option in each.params if not option.hidden]
    options = {name for option in shown for name in option.opts if name.startswith("--")}
    described = {name for page in PAGES for name in re.findall(r"--[a-z-]+", page.read_text("utf-8"))}
    assert "--activity" in options and options - described == set()
