"""Set up firth in .venv with the locked versions, then run its demo or its tests.

python3 run.py demo
python3 run.py test [PYTEST OPTIONS]
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
SCRIPTS = "Scripts" if os.name == "nt" else "bin"
TASKS = {"demo": (["--no-dev"], ["firth", "demo"]), "test": (["--all-extras"], ["pytest"])}


def call(*command):
    if status := subprocess.call([str(part) for part in command], cwd=ROOT, env=ENVIRONMENT):
        sys.exit(status)


if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("firth needs Python 3.11 or later.")
if len(sys.argv) < 2 or sys.argv[1] not in TASKS:
    sys.exit(__doc__)
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "VIRTUAL_ENV"}
groups, module = TASKS[sys.argv[1]]
installer, python = ROOT / ".uv" / SCRIPTS, ROOT / ".venv" / SCRIPTS / "python"
if not any(installer.glob("uv*")):
    venv.create(ROOT / ".uv", with_pip=True)
    call(installer / "python", "-m", "pip", "install", "--quiet", "uv")
call(installer / "uv", "sync", "--quiet", "--frozen", "--inexact", "--python", sys.executable, *groups)
call(python, "-m", "compileall", "-q", "src")
call(python, "-m", *module, *sys.argv[2:])
if sys.argv[1] == "demo":
    activate = r".venv\Scripts\activate" if os.name == "nt" else ". .venv/bin/activate"
    print(f"To have the firth command in this shell, first run: {activate}")
