"""Checks the packages, OpenGL 3.3 and OpenAL, and puts what it finds into words.

The trying is done by `menu.probe` in a child process: it needs the installed packages, and a bad driver may crash it.
"""

import json
import subprocess
from pathlib import Path
from typing import NamedTuple

from launcher import system_packages

_PATIENCE_S = 120


class Finding(NamedTuple):
    ok: bool
    text: str


class Findings(NamedTuple):
    packages: Finding
    display: Finding
    opengl: Finding
    """In a window where there is a display, and else through EGL."""
    openal: Finding
    data_folder: Finding

    def table(self) -> str:
        rows = {"Packages": self.packages, "Display": self.display, "OpenGL 3.3": self.opengl, "OpenAL": self.openal}
        return "\n".join(f"{name:<11} {'ok' if ok else 'NO':<3} {text}" for name, (ok, text) in rows.items())


def examine(python: Path) -> Findings:
    found = _probe(python)
    untried = Finding(
        False,
        "The check crashed or hung; a graphics or sound driver may be at fault."
        if found["packages"].ok
        else "Not tried.",
    )
    findings = Findings(*(found.get(name, untried) for name in Findings._fields))
    drivers = [system_packages.OPENGL] if findings.display.ok else [system_packages.OPENGL, system_packages.EGL]
    return findings._replace(
        opengl=_with_advice(findings.opengl, drivers), openal=_with_advice(findings.openal, [system_packages.OPENAL])
    )


def _probe(python: Path) -> dict[str, Finding]:
    """The probe prints a line of JSON as it finishes each test, so those before a crash or a hang still count."""
    try:
        done = subprocess.run([python, "-P", "-m", "menu.probe"], capture_output=True, timeout=_PATIENCE_S, check=False)
        output, complaint = done.stdout, done.stderr
    except subprocess.TimeoutExpired as error:
        output, complaint = error.stdout or b"", b"The check did not finish."
    found = {"packages": Finding(False, complaint.decode(errors="replace").strip().rpartition("\n")[2])}
    for line in output.splitlines():
        if line.startswith(b'["'):
            name, ok, text = json.loads(line)
            found[name] = Finding(ok, text)
    return found


def _with_advice(finding: Finding, needs: list[system_packages.Need]) -> Finding:
    if finding.ok:
        return finding
    return Finding(False, f"{finding.text.rstrip('.')}. {system_packages.advice(system_packages.unmet(needs))}".strip())
