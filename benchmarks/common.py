"""What the benchmarks share: finding the data, timing a process, and printing a table."""

import compileall
import lzma
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import firth

DATA = Path(os.environ.get("FIRTH_DATA", Path(__file__).parents[2] / "shared" / "data"))
FIRTH = [sys.executable, "-m", "firth"]

# The peak of memory is in bytes on macOS, and elsewhere in kibibytes.
_PEAK_UNITS_PER_GB = 1e9 if sys.platform == "darwin" else 1e9 / 1024


@dataclass(frozen=True)
class Run:
    """A finished process: its wall time, its peak resident memory and its standard output."""

    seconds: float
    gigabytes: float
    output: str


# A child starts with its parent's peak memory, so a small process stands between.
_LAUNCHER = """
import os, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(time.perf_counter() - started, usage.ru_maxrss, file=sys.stderr)
sys.exit(status != 0)
"""


def timed(*command, **environment) -> Run:
    """Run a command in a new process, with some more environment variables. If it fails, so does the benchmark."""
    words = [str(word) for word in command]
    launcher = [sys.executable, "-S", "-c", _LAUNCHER, *words]
    done = subprocess.run(launcher, capture_output=True, text=True, env=os.environ | environment, check=False)
    if done.returncode:
        sys.exit(f"{' '.join(words)} failed:\n{done.stderr}")
    seconds, peak = map(float, done.stderr.split()[-2:])
    return Run(seconds, peak / _PEAK_UNITS_PER_GB, done.stdout)


def median_run(times, *command) -> Run:
    """Run a command several times, and return the run that took the median time."""
    runs = [timed(*command) for _ in range(times)]
    runs.sort(key=lambda run: run.seconds)
    return runs[times // 2]


def stopwatch(function, *arguments, **options):
    """Call a function, and return the seconds that it took and its result."""
    started = time.perf_counter()
    result = function(*arguments, **options)
    return time.perf_counter() - started, result


def decompressed(part: str, work: Path) -> Path:
    """Return a folder in `work` with one part of Wikipedia as plain JSON Lines, so that xz is not timed."""
    folder = work / part
    if not folder.exists():
        folder.mkdir()
        for shard in (DATA / "corpora" / "wiki" / part).glob("*.xz"):
            with lzma.open(shard) as source, (folder / shard.stem).open("wb") as target:
                shutil.copyfileobj(source, target)
    return folder


def table(title, header, rows):
    """Print a section of Markdown with one table. Floats have three decimal places."""
    print(f"\n## {title}\n")
    for row in [header, ["---"] * len(header), *rows]:
        cells = [f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row]
        print("| " + " | ".join(cells) + " |")
    sys.stdout.flush()


def main(sections):
    """Run the sections named on the command line, or all.

    A section is a function of `work`, a folder that all of them share and that is then deleted.
    """
    by_name = {section.__name__: section for section in sections}
    unknown = set(sys.argv[1:]) - set(by_name)
    if unknown:
        sys.exit(f"No section {', '.join(unknown)}. The sections are {', '.join(by_name)}.")
    if not DATA.is_dir():
        sys.exit("Set FIRTH_DATA to the folder of corpora and gold sets.")
    compileall.compile_dir(Path(firth.__file__).parent, quiet=1)  # So that no timed process compiles the source.
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory() as work:
        for name in sys.argv[1:] or by_name:
            by_name[name](Path(work))
