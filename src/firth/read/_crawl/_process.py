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
from firth.read._crawl._job import JOB_FILE, OUTCOME_FILE, CrawlJob, CrawlOutcome


def crawl(job: CrawlJob, folder: Path) -> CrawlOutcome:
    """Fill `folder` with pages, and return how the crawl went.

    The child prints an empty line for each page, and any other line is a note.
    """
    for module in ("scrapy", "trafilatura", "pypdfium2"):
        if not find_spec(module):  # They are slow to import, and only the child uses them.
            import_extra(module, "crawl", "Crawling")
    (folder / JOB_FILE).write_text(json.dumps(asdict(job)))
    log = folder / "log"
    with (
        stage("Crawling", job.max_pages) as advance,
        log.open("wb") as errors,
        subprocess.Popen(
            [sys.executable, "-P", "-m", "firth.read._crawl._spider", folder],
            env=os.environ | {"PYTHONPATH": _import_path(), "PYTHONIOENCODING": "utf-8"},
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
    if child.returncode or not (folder / OUTCOME_FILE).exists():
        lines = log.read_text("utf-8", "replace").strip().splitlines() or [f"exit status {child.returncode}"]
        raise FirthError(f"The crawler stopped before it had finished ({lines[-1][:200]}).")
    return CrawlOutcome(**json.loads((folder / OUTCOME_FILE).read_text()))


def _import_path() -> str:
    """Return a PYTHONPATH on which the child finds what this process does, even if a notebook has added to it."""
    folders = [Path(entry).absolute() for entry in sys.path if entry]
    folder_of_firth = Path(__file__).parents[3]
    return os.pathsep.join(map(str, [*folders, folder_of_firth]))
