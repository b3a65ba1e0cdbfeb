"""Running the commands as users do."""

import json
import os
import subprocess
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
EXAMPLES = ROOT / "examples"
FIXTURES = ROOT / "tests/fixtures"
SCRIPTS = Path(sys.executable).parent
COMMANDS = sorted(tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"])
CORPORA = Path(os.environ.get("STYLO_CORPORA", ROOT.parent / "shared/corpora"))
ENVIRONMENT = {**os.environ, "PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"}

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


def _run(command, stdin, status, env, cwd):
    data = stdin if isinstance(stdin, bytes) else jsonl(stdin)
    done = subprocess.run(command, input=data, capture_output=True, env=ENVIRONMENT | (env or {}), cwd=cwd, timeout=300)
    stderr = done.stderr.decode()
    assert done.returncode == status, stderr
    assert "Traceback" not in stderr and "STYLO_TRACEBACK" not in stderr and ": warning: " not in stderr, stderr
    return Result(done.stdout, stderr)


def stylo(name, *arguments, stdin=b"", status=0, env=None, cwd=ROOT):
    return _run([SCRIPTS / f"stylo-{name}", *map(str, arguments)], stdin, status, env, cwd)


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
