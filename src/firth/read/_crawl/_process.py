"""Running the crawler as a child process, because Scrapy's reactor starts only once, and in a main thread."""

import json
import os
import subprocess
import sys
from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path

from firth._base._errors import FirthError, import_extra
from firth._base._report import note, stage
from firth.read._crawl._job import JOB, OUTCOME, Job, Outcome


def crawl(job: Job, folder: Path) -> Outcome:
    """Fill `folder` with pages. The child prints an empty line for each, and any other line is a note."""
    for module in ("scrapy", "trafilatura", "pypdfium2"):
        if not find_spec(module):  # They are slow to import, and only the child uses them.
            import_extra(module, "crawl", "Crawling")
    (folder / JOB).write_text(json.dumps(asdict(job)))
    # The child must find the packages that this process does, even if a notebook has added to the path.
    path = [*(os.fspath(Path(entry).absolute()) for entry in sys.path if entry), os.fspath(Path(__file__).parents[3])]
    log = folder / "log"
    with (
        stage("Crawling", job.max_pages) as advance,
        log.open("wb") as errors,
        subprocess.Popen(
            [sys.executable, "-P", "-m", "firth.read._crawl._spider", folder],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(path), "PYTHONIOENCODING": "utf-8"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=errors,
            encoding="utf-8",
        ) as child,
    ):
        try:
            for line in child.stdout or ():
                if line.strip():
                    note(line.strip())
                else:
                    advance(1)
            child.wait()
        finally:
            child.kill()
            child.wait()
    if child.returncode or not (folder / OUTCOME).exists():
        lines = log.read_text("utf-8", "replace").strip().splitlines() or [f"exit status {child.returncode}"]
        raise FirthError(f"The crawler stopped before it had finished ({lines[-1][:200]}).")
    return Outcome(**json.loads((folder / OUTCOME).read_text()))
