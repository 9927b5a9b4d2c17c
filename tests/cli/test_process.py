"""What only a real process shows."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import firth

FIRTH = [sys.executable, "-m", "firth"]


def call(*arguments, prefix=FIRTH, stdin=b"", cwd=None, **environment):
    done = subprocess.run(
        [*prefix, *map(str, arguments)], input=stdin, capture_output=True, cwd=cwd, env=os.environ | environment
    )
    assert done.returncode == 0, done.stderr.decode()
    return done


@pytest.mark.parametrize("command", ["--help", "similar cat", "explain cat dog", "concordance cat", "frequency cat"])
def test_look_ups_import_nothing_heavy(store, command):
    name, *arguments = command.split()
    imported = call(name, store, *arguments, PYTHONPROFILEIMPORTTIME="1").stderr.decode()
    modules = {line.rpartition("|")[2].strip() for line in imported.splitlines()}
    assert "click" in modules
    assert not modules & {"numba", "scipy", "sklearn", "rich.console"}


def test_similar_imports_no_readers_and_no_other_commands(store):
    script = "import sys; from firth.cli._main import run; run(sys.argv[1:]); print(*sys.modules)"
    modules = call("similar", store, "cat", prefix=[sys.executable, "-c", script]).stdout.decode().split()
    assert [name for name in modules if name.endswith(("_command", "_commands"))] == ["firth.cli._vector_commands"]
    assert "firth.read" not in modules


def test_the_locale_decides_nothing(tmp_path):
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    call("build", tmp_path / "s", "-", "--no-space", stdin="visit Łódź".encode(), **plain)
    assert "Łódź" in call("concordance", tmp_path / "s", "visit", "--format", "json", **plain).stdout.decode()
    assert b"visit" in call("concordance", tmp_path / "s", "visit", **plain).stdout


def test_an_install_where_nothing_can_be_written(tmp_path):
    """Files stand where the cache folders would go, which stops even root."""
    package = shutil.copytree(Path(firth.__file__).parent, tmp_path / "firth", ignore=shutil.ignore_patterns("__pyc*"))
    for module in package.rglob("__init__.py"):
        (module.parent / "__pycache__").touch()
    nowhere = str(package / "__pycache__" / "home")
    environment = {"HOME": nowhere, "XDG_CACHE_HOME": nowhere, "NUMBA_CACHE_DIR": "", "PYTHONPATH": str(tmp_path)}
    assert b"2 tokens" in call("build", tmp_path / "s", "-", "--no-space", stdin=b"red fox", **environment).stderr


def test_a_closed_pipe_is_no_error(store):
    process = subprocess.Popen(
        [*FIRTH, "concordance", store, "*", "-k", "9000"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    process.stdout.readline()
    process.stdout.close()
    assert process.communicate()[1] == b""


@pytest.mark.skipif(os.name == "nt", reason="needs signals")
def test_control_c_leaves_no_traceback_and_no_store(tmp_path):
    process = subprocess.Popen([*FIRTH, "build", tmp_path / "s", "-"], stdin=subprocess.PIPE, stderr=subprocess.PIPE)
    process.stdin.write(b"more than a pipe holds " * 20_000)
    process.stdin.flush()
    process.send_signal(signal.SIGINT)
    assert b"Traceback" not in process.communicate()[1]
    assert process.returncode == 130
    assert not (tmp_path / "s").exists()


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_a_terminal_gets_progress_bars(tmp_path):
    import pty

    (tmp_path / "a.txt").write_text("red fox and old dog")
    reader, terminal = pty.openpty()
    command = [*FIRTH, "build", tmp_path / "s", tmp_path / "a.txt"]
    process = subprocess.Popen(command, stderr=terminal, env=os.environ | {"TERM": "xterm"})
    shown = b""
    while b"Built" not in shown and b"Error" not in shown:
        shown += os.read(reader, 1 << 16)
    assert process.wait() == 0
    assert all(stage in shown for stage in (b"Reading", b"Counting", b"Reducing"))
    os.close(reader)
    os.close(terminal)


def test_the_demo_runs_and_so_does_what_it_suggests(tmp_path, cli, monkeypatch):
    shown = call("demo", cwd=tmp_path).stdout.decode()
    assert "exception" in shown
    monkeypatch.chdir(tmp_path)
    suggestions = [line.split()[1:] for line in shown.split("Next")[1].splitlines() if "demo.firth" in line]
    assert [cli(*arguments).status for arguments in suggestions] == [0] * 3
