"""A real server in a process of its own, and a client for it."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import httpx
import psutil


class Running:
    def __init__(self, process, folder):
        self.process, self.folder = process, folder
        self.link = next(line.strip() for line in process.stdout if "token=" in line)
        self.address, self.token = re.fullmatch(r"(.+)/\?token=(.+)", self.link).groups()
        self.stranger = httpx.Client(base_url=self.address, timeout=60, trust_env=False)
        self.client = httpx.Client(
            base_url=self.address, headers={"Authorization": f"Bearer {self.token}"}, timeout=60, trust_env=False
        )

    def get(self, path, **query):
        return self.client.get(f"/api{path}", params=query).raise_for_status().json()

    def post(self, path, files=None, **fields):
        """`files` maps names to their contents."""
        parts = [("files", item) for item in (files or {}).items()]
        body = {"files": parts, "data": fields} if files else {"json": fields}
        return self.client.post(f"/api{path}", **body)

    def wait(self, url):
        """Return the jobs that stopped."""
        return self.get(f"{url}/jobs", wait=60)["jobs"]

    def run(self, path, files=None, **fields):
        """Start a job, see it to its end, and return its collection's path."""
        url = "/collections/" + self.post(path, files, **fields).raise_for_status().json()["collection"]
        assert self.wait(url) == []
        return url

    def documents(self, url):
        return {one["name"]: one for one in self.get(f"{url}/documents", per_page=1000)["documents"]}

    def workers(self):
        """Not its children: those include loky's tracker, and in a Windows venv the server itself, under a launcher."""
        found = []
        for process in self.process.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                if "docmining.workspace.running.worker" in process.cmdline():
                    found.append(process)
        assert found
        return found

    @contextmanager
    def paused(self):
        """A job that is started meanwhile stays unfinished."""
        for collection in self.get("/collections")["collections"]:
            # A worker that is still indexing would keep its locks, and the job would get another one.
            while self.get(f"/collections/{collection['id']}/jobs")["background"]:
                time.sleep(0.05)
        workers = self.workers()
        for worker in workers:
            worker.suspend()
        try:
            yield
        finally:
            for worker in workers:
                with suppress(psutil.NoSuchProcess):
                    worker.resume()


@contextmanager
def serve(folder, *options, browser=None):
    """`browser` is a command to open the link with."""
    command = [sys.executable, "-m", "docmining", "serve", "--port", "0", "--data", str(folder), *options]
    command, env = (command, os.environ | {"BROWSER": browser}) if browser else ([*command, "--no-browser"], None)
    with psutil.Popen(command, env=env, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            server = Running(process, folder)
            with server.client, server.stranger:
                yield server
        finally:
            if process.poll() is None:
                process.terminate()
