"""Running the commands as users do."""

import json
import os
import subprocess
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

import forking
import pytest

ROOT = Path(__file__).resolve().parents[1]
EXAMPLES = ROOT / "examples"
FIXTURES = ROOT / "tests/fixtures"
SCRIPTS = Path(sys.executable).parent
COMMANDS = sorted(tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"])
CORPORA = Path(os.environ.get("STYLO_CORPORA", ROOT.parent / "shared/corpora"))
ENVIRONMENT = {**os.environ, "PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"}
PATIENCE = 300
# For the libraries that are imported before any command runs. New interpreters must see to this themselves.
os.environ |= {"ORT_DISABLE_TELEMETRY": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}

needs_corpora = pytest.mark.skipif(not CORPORA.is_dir(), reason="the corpora are missing; set STYLO_CORPORA")


@dataclass
class Result:
    stdout: bytes
    stderr: str

    @property
    def records(self):
        return [json.loads(line) for line in self.stdout.split(b"\n") if line]

    @property
    def record(self):
        (only,) = self.records
        return only


def jsonl(records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def save(path, records):
    path.write_bytes(jsonl(records))
    return path


def _checked(expected, status, stdout, stderr):
    said = stderr.decode()
    assert status == expected, said
    assert not any(sign in said for sign in ("Traceback", "STYLO_TRACEBACK", ": warning: ")), said
    return Result(stdout, said)


def _as_bytes(stdin):
    return stdin if isinstance(stdin, bytes) else jsonl(stdin)


def _run(command, stdin, status, env, cwd):
    env = ENVIRONMENT | (env or {})
    done = subprocess.run(command, input=_as_bytes(stdin), capture_output=True, env=env, cwd=cwd, timeout=PATIENCE)
    return _checked(status, done.returncode, done.stdout, done.stderr)


def stylo(name, *arguments, stdin=b"", status=0, env=None, cwd=ROOT):
    """With `env`, or if STYLO_FRESH is set, it starts the installed script in a new interpreter, as `shell` does."""
    arguments = list(map(str, arguments))
    if env is not None or os.environ.get("STYLO_FRESH"):
        return _run([SCRIPTS / f"stylo-{name}", *arguments], stdin, status, env, cwd)
    return _checked(status, *forking.run(name, arguments, _as_bytes(stdin), cwd, PATIENCE))


def shell(pipeline, stdin=b"", status=0, env=None, cwd=ROOT):
    return _run(["bash", "-eo", "pipefail", "-c", pipeline], stdin, status, env, cwd)


def start(*command, **options):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    return subprocess.Popen(list(map(str, command)), env=ENVIRONMENT, **pipes | {"cwd": ROOT} | options)


def example(name):
    return (EXAMPLES / name).read_text()


def voice(name):
    return "\n".join(path.read_text() for path in sorted((EXAMPLES / "known" / name).iterdir()))


TRUTH = {each["id"]: each["author"] for each in map(json.loads, example("truth.jsonl").splitlines())}
