"""A running web application for the benchmarks."""

import subprocess
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import httpx
import psutil
from timing import DOCMINING

TOKEN = "benchmark"


class Server(NamedTuple):
    process: psutil.Popen
    link: str
    client: httpx.Client


@contextmanager
def serving(scratch):
    command = [*DOCMINING, "serve", "--port", "0", "--data", Path(scratch, "data"), "--token", TOKEN, "--no-browser"]
    with psutil.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            link = next(line.strip() for line in process.stdout if "token=" in line)
            headers = {"Authorization": f"Bearer {TOKEN}"}
            with httpx.Client(
                base_url=link.partition("/?")[0], headers=headers, timeout=300, trust_env=False
            ) as client:
                yield Server(process, link, client)
        finally:
            process.terminate()


def wait(client, url):
    while jobs := client.get(f"/api{url}/jobs?wait=60").json()["jobs"]:
        if jobs[0]["error"]:
            raise SystemExit(jobs[0]["error"])
