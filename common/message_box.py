"""Shows a fatal error in a box that waits for the player.

Write the warnings file and standard error first: a box is a courtesy, and may not be possible. None is shown with no
display, or when `FOOTPLATE_NO_DIALOGS` is set. Except on Windows it comes from a child process, so it works whatever
state the caller's window is in.
"""

import ctypes
import os
import subprocess
import sys
import textwrap

_LONGEST_TEXT = 2000
_WINDOWS_ERROR_IN_FRONT = 0x10 | 0x10000 | 0x40000
"""MB_ICONERROR, MB_SETFOREGROUND and MB_TOPMOST."""
_APPLESCRIPT = "on run argv\ndisplay alert (item 1 of argv) message (item 2 of argv) as critical\nend run"
_TK = """
import sys, tkinter, tkinter.messagebox
tkinter.Tk().withdraw()
tkinter.messagebox.showerror(sys.argv[1], sys.argv[2])
"""
_PYGLET = """
import sys, pyglet
window = pyglet.window.Window(640, 360, sys.argv[1])
text = sys.argv[2] + "\\n\\nPress Enter to close."
label = pyglet.text.Label(text, 20, 340, width=600, anchor_y="top", multiline=True)
window.push_handlers(on_draw=lambda: (window.clear(), label.draw()) and None)
window.push_handlers(on_key_press=lambda key, _: window.close() if key == pyglet.window.key.ENTER else None)
pyglet.app.run(0.1)
"""


def has_display() -> bool:
    """pyglet draws through X11 on Linux, which Wayland desktops also provide."""
    return sys.platform in ("win32", "darwin") or bool(os.environ.get("DISPLAY"))


def show_fatal(title: str, text: str) -> None:
    """Returns when the player has closed the box, or at once where none can be shown. Never raises."""
    if os.environ.get("FOOTPLATE_NO_DIALOGS") or not has_display():
        return
    text = text[:_LONGEST_TEXT].replace("\0", " ").encode(errors="replace").decode()
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, text, title, _WINDOWS_ERROR_IN_FRONT)
        return
    for command in _commands(title, text):
        try:
            done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        except OSError:
            continue
        # Closing a box with Escape also gives status 1, but only a failure says why.
        if done.returncode == 0 or (done.returncode == 1 and not _is_failure(done.stderr)):
            return


def _is_failure(stderr: bytes) -> bool:
    return b"Traceback" in stderr or b"open display" in stderr


def _commands(title: str, text: str) -> list[list[str]]:
    """The ways to show a box, best first."""
    if sys.platform == "darwin":
        return [["osascript", "-e", _APPLESCRIPT, "--", title, text]]
    wrapped = "\n".join(textwrap.fill(line, 90) for line in text.splitlines())
    return [
        ["zenity", "--error", "--no-markup", "--width=520", f"--title={title}", f"--text={text}"],
        ["kdialog", f"--title={title}", f"--error={text}"],
        [sys.executable, "-P", "-c", _TK, title, text],
        [sys.executable, "-P", "-c", _PYGLET, title, text],
        ["xmessage", "-center", "-default", "okay", "-title", title, f"{title}\n\n{wrapped}"],
    ]
