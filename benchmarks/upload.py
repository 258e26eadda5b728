"""Time a zip's way to groups through both doors: python benchmarks/upload.py FOLDER_OF_TXT_FILES

The web application is timed from the start of the upload until its page of groups has been sent. The target is 1.5
times the command line. The first search is timed too, since the index is not ready then.
"""

import argparse
import tempfile
import zipfile
from pathlib import Path

from serving import serving, wait
from timing import DOCMINING, cost, seconds

TARGET = 1.5


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    texts = sorted(Path(parser.parse_args().folder).rglob("*.txt"))
    with tempfile.TemporaryDirectory() as scratch:
        with zipfile.ZipFile(path := Path(scratch, "all.zip"), "w", zipfile.ZIP_DEFLATED) as archive:
            for number, text in enumerate(texts):
                archive.write(text, f"{number:06d}.txt")
        command = cost(*DOCMINING, "cluster", path).seconds
        with serving(scratch) as (_, _, client):
            urls = []

            def upload(**request):
                urls.append(client.post("/api/collections", **request).json()["url"])
                wait(client, urls[-1])
                client.get(urls[-1]).raise_for_status()

            upload(json={"sample": True})  # a user takes longer to choose a file than the worker takes to start
            client.get(f"/api{urls[-1]}/search?q=nam").raise_for_status()
            web = seconds(lambda: upload(files={"files": (path.name, path.read_bytes())}))
            search = seconds(lambda: client.get(f"/api{urls[-1]}/search?q=nam").raise_for_status())
    print(f"{len(texts)} documents: command line {command:.1f} s, web application {web:.1f} s,", end=" ")
    print(f"{web / command:.2f} times (target {TARGET}); a search at once takes {search:.1f} s")


if __name__ == "__main__":
    main()
