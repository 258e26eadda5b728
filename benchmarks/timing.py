"""What the benchmarks share: reading a labelled folder, and timing whole processes."""

import random
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

DOCMINING = (sys.executable, "-m", "docmining")
USUAL = (sys.executable, str(Path(__file__).with_name("usual.py")))


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak, of the process and its workers together


def labelled_texts(folder, count=None):
    """Return (label, text) for the .txt files in a folder with one subfolder a label: all, or a seeded sample."""
    paths = sorted(Path(folder).glob("*/*.txt"))
    if not paths:
        sys.exit(f"{folder} has no subfolders with .txt files")
    random.Random(0).shuffle(paths)
    return [(path.parent.name, path.read_text(encoding="utf-8")) for path in paths[:count]]


def write_labelled(pairs, folder):
    for number, (label, text) in enumerate(pairs):
        path = Path(folder, label, f"{number:06d}.txt")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return Path(folder)


def seconds(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def processor_seconds():
    """What this process and all those that it started have used so far."""
    total = 0.0
    for one in (own := psutil.Process(), *own.children(recursive=True)):
        with suppress(psutil.Error):
            total += sum(one.cpu_times()[:4])
    return total


def cost(*command):
    """Run a command to its end, and stop if it fails."""
    start, peak = time.perf_counter(), 0
    with psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL) as process:
        look_at = 0.0
        while process.poll() is None:
            if (elapsed := time.perf_counter() - start) >= look_at:  # listing processes takes time from the command
                look_at = elapsed + 0.2
                with suppress(psutil.Error):
                    peak = max(peak, sum(one.memory_info().rss for one in (process, *process.children(recursive=True))))
            time.sleep(0.005)
    if process.returncode:
        sys.exit(f"{command} ended with status {process.returncode}")
    return Cost(time.perf_counter() - start, peak / 2**20)
