"""Ctrl-C in the places where Python or a library loses it, each in a process of its own."""

import os
import subprocess
import sys
import textwrap

import pytest

SCRIPT = """
import ctypes, signal, time, weakref
from docmining.cli import main, text

def press(*_):
    signal.raise_signal(signal.SIGINT)

def job(**_):
    try:
{landing}
        for _ in range(1000):
            time.sleep(0.01)
        print("ran on")
    finally:
{tidying}
        print("tidied")

text.command.callback = job
main()
"""
LANDINGS = {
    "plain code": "press()",
    "a callback from C": "ctypes.CFUNCTYPE(None)(press)()",
    "a finaliser": "type('Dropped', (), {'__del__': press})()",
    "a weak reference's callback": "target = set(); kept = weakref.ref(target, press); del target",
    "a bare except": "try: press()\nexcept: pass",
    "another error's handler": "try: 1 / 0\nexcept ZeroDivisionError: press()",
    "code that renames it": "try: press()\nexcept BaseException: raise ImportError('no') from None",
    "exec": "exec('press()')",
    "a bare except, from kill": "try: signal.raise_signal(signal.SIGTERM)\nexcept: pass",
}


def interrupted(folder, landing, tidying="pass"):
    parts = {"landing": landing, "tidying": tidying}
    (folder / "job.py").write_text(
        SCRIPT.format(**{key: textwrap.indent(code, " " * 8) for key, code in parts.items()})
    )
    command, env = [sys.executable, "-m", "job", "text", "."], os.environ | {"PYTHONPATH": str(folder)}
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    return done.returncode, done.stdout.strip(), done.stderr.strip()


@pytest.mark.parametrize("place", LANDINGS)
def test_ctrl_c_stops_the_command_wherever_it_lands(tmp_path, place):
    assert interrupted(tmp_path, LANDINGS[place]) == (1, "tidied", "docmining: Stopped at your request.")


def test_neither_a_repeat_nor_a_second_press_cuts_the_tidying_short(tmp_path):
    outcome = interrupted(tmp_path, "press()", "press(); time.sleep(0.3)")
    assert outcome == (1, "tidied", "docmining: Stopped at your request.")
