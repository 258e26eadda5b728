"""Press Ctrl-C at random moments of a short job, with each piece of docmining's signal handling taken out in turn.

usage: python benchmarks/interrupts.py FOLDER [PRESSES]      (not on Windows)

FOLDER holds a few Word or PDF files, so that the job starts workers. A press goes wrong if the job runs on, leaves a
process behind, or prints anything but its one line.
"""

import os
import random
import signal
import subprocess
import sys
import time
from contextlib import suppress

JOB = """
import contextlib, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
from docmining import cli
from docmining import parallel
{change}
parse = cli.docmining.parse_args
cli.docmining.parse_args = lambda *given: (print(flush=True), parse(*given))[1]
cli.main()
"""
CHANGES = {
    "all of it": "",
    "without repeating": "cli.heeding_ctrl_c = contextlib.nullcontext",
    "without the mask": "parallel._interrupts_masked = contextlib.nullcontext",
}
STOPPED = b"docmining: Stopped at your request."
ENDING_SECONDS = 30


def started(change, folder):
    command = [sys.executable, "-c", JOB.format(change=change), "text", folder]
    job = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True)
    job.stdout.readline()
    return job


def goes_wrong(job, delay):
    """None if the job had finished before the press."""
    time.sleep(delay)
    os.set_blocking(job.stdout.fileno(), False)
    is_late = bool(job.stdout.read())
    os.set_blocking(job.stdout.fileno(), True)
    with suppress(ProcessLookupError):
        os.killpg(job.pid, signal.SIGINT)  # as a terminal does
    try:
        _, said = job.communicate(timeout=ENDING_SECONDS)  # a process that is left holds the pipes open
    except subprocess.TimeoutExpired:
        os.killpg(job.pid, signal.SIGKILL)
        return True
    return None if is_late else (job.returncode, said.strip()) != (1, STOPPED)


def main(folder, presses=50):
    job, start = started("", folder), time.perf_counter()
    job.communicate()
    span = time.perf_counter() - start
    for name, change in CHANGES.items():
        delays = random.Random(0)
        outcomes = [goes_wrong(started(change, folder), delays.uniform(0, span)) for _ in range(int(presses))]
        print(f"{name}: {outcomes.count(True)} of {len(outcomes) - outcomes.count(None)} went wrong", flush=True)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])
