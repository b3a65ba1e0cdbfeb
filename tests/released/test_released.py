"""What a program written against a release may rely on. Later versions may add to it, and nothing else."""

import gzip
import json

import pytest
from released.record import COMMANDS, HERE, api_names, flags, lay_out
from support import shell

RELEASE = json.loads(gzip.decompress((HERE / "format-1.json.gz").read_bytes()))


def test_every_released_flag_is_still_taken():
    today = flags()
    for flag, (is_switch, choices) in RELEASE["flags"].items():
        assert today[flag][0] == is_switch and set(choices) <= set(today[flag][1]), flag


def test_every_released_call_is_still_valid():
    today = api_names()
    for name, parameters in RELEASE["api"].items():
        by_position = [each for each in parameters if each[1] == "POSITIONAL_OR_KEYWORD"]
        assert today[name][: len(by_position)] == by_position, name
        assert all(each in today[name] for each in parameters), name
        assert all(default is not True for *_, default in (each for each in today[name] if each not in parameters))


def assert_holds(found, released, place):
    if isinstance(released, dict):
        # A signature names the version and the model, which may change.
        for name in released.keys() - {"signature"}:
            assert_holds(found[name], released[name], f"{place}.{name}")
    elif isinstance(released, list):
        assert len(found) == len(released), place
        for index, each in enumerate(released):
            assert_holds(found[index], each, f"{place}[{index}]")
    else:
        assert found == (pytest.approx(released, abs=2e-4) if isinstance(released, float) else released), place


@pytest.mark.parametrize("command", COMMANDS)
def test_released_answers(command, tmp_path):
    def parsed(output):
        return [json.loads(line) if line.startswith("{") else line for line in output.replace("\r\n", "\n").split("\n")]

    found = shell(command, cwd=lay_out(tmp_path)).stdout.decode()
    assert_holds(parsed(found), parsed(RELEASE["answers"][command]), "line")
