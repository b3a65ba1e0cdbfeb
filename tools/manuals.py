"""Write man/, completions/ and the links in bin/ for the commands that pyproject.toml lists."""

import importlib
import inspect
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import click
from click.shell_completion import get_completion_class

from stylotools import __version__

ROOT = Path(__file__).resolve().parents[1]
SECTIONS = tomllib.loads((ROOT / "tools/manual_sections.toml").read_text())
COMPLETIONS = {"bash": "bash/{}", "zsh": "zsh/_{}", "fish": "fish/{}.fish"}


def modules() -> dict[str, ModuleType]:
    scripts = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"]
    return {name: importlib.import_module(target.split(":")[0]) for name, target in scripts.items()}


def commands() -> dict[str, click.Command]:
    return {name: getattr(module, name.removeprefix("stylo-")) for name, module in modules().items()}


def roff(text: str) -> str:
    """Escaped text, with `this` in bold."""
    text = text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")
    return re.sub(r"(?m)^\.", r"\\&.", re.sub(r"`([^`]+)`", r"\\fB\1\\fR", text))


def paragraphs(text: str) -> str:
    blocks = [" ".join(block.split()) for block in text.strip().split("\n\n")]
    return "\n.PP\n".join(roff(re.sub(r"(?<=\.) (?=[A-Z`])", "\n", block)) for block in blocks)


def definitions(entries: dict[str, str]) -> str:
    return "\n".join(f".TP\n\\fB{roff(term)}\\fR\n{paragraphs(meaning)}" for term, meaning in entries.items())


def options(command: click.Command) -> str:
    context = click.Context(command, **command.context_settings)
    flags = [each for each in command.get_params(context) if isinstance(each, click.Option)]
    records = filter(None, (each.get_help_record(context) for each in sorted(flags, key=lambda each: each.is_eager)))
    return definitions(
        {flag: re.sub(r" *\[[^][;]*x[<>][^][]*\]$|; [^][;]*x[<>][^][]*(?=\]$)", "", help) for flag, help in records}
    )


def page(name: str, section: int, summary: str, parts: dict[str, Any]) -> str:
    lines = [f'.TH {name.upper()} {section} {SECTIONS["date"]} "stylotools {__version__}"']
    lines += [".SH NAME", f"{roff(name)} \\- {roff(summary)}"]
    for title, body in parts.items():
        lines += [f".SH {title}", body]
    return "\n".join(lines) + "\n"


def written(parts: dict[str, Any]) -> dict[str, str]:
    writers = {dict: definitions, str: paragraphs, list: lambda lines: "\n".join([".nf", *map(roff, lines), ".fi"])}
    return {title: writers[type(body)](body) for title, body in parts.items()}


def summary_of(command: click.Command) -> str:
    return inspect.cleandoc(command.help or "").split("\n")[0]


def see_also(own: str) -> dict[str, str]:
    pages = [*(f"`{name}`(1)" for name in commands()), "`stylotools`(5)", "`stylotools`(7)"]
    return {"SEE ALSO": ",\n".join(roff(each) for each in pages if each != own)}


def general_page(section: int) -> str:
    parts = dict(SECTIONS[f"stylotools.{section}"])
    summary = parts.pop("summary")
    if "COMMANDS" in parts:
        parts["COMMANDS"] = {name: summary_of(command) for name, command in commands().items()}
    return page("stylotools", section, summary, written(parts) | see_also(f"`stylotools`({section})"))


def command_page(name: str, command: click.Command) -> str:
    kinds = {f"{name} {kind}": each for kind, each in getattr(command, "commands", {}).items()} or {name: command}
    help_text = inspect.cleandoc(command.help or "")
    usages = (f"`{usage}` {' '.join(each.collect_usage_pieces(click.Context(each)))}" for usage, each in kinds.items())
    parts = {"SYNOPSIS": "\n.br\n".join(map(roff, usages)), "DESCRIPTION": paragraphs(help_text)}
    if isinstance(command, click.Group):
        for kind, each in command.commands.items():
            parts[kind.upper()] = paragraphs(each.help or "") + "\n" + options(each)
    else:
        parts["OPTIONS"] = options(command)
    examples = [line.strip() for each in kinds.values() for line in (each.epilog or "").split("\n")[2:]]
    sections = modules()[name].MANUAL | SECTIONS["every-command"] | {"EXAMPLES": examples}
    if not any(each.name == "rejects" for each in command.params):
        sections["EXIT STATUS"] = {status: text for status, text in sections["EXIT STATUS"].items() if status != "3"}
    parts |= written(sections) | see_also(f"`{name}`(1)")
    summary = summary_of(command).rstrip(".")
    return page(name, 1, summary[0].lower() + summary[1:], parts)


def generated() -> Iterator[tuple[Path, str]]:
    for section in (5, 7):
        yield ROOT / f"man/man{section}/stylotools.{section}", general_page(section)
    for name, command in commands().items():
        yield ROOT / f"man/man1/{name}.1", command_page(name, command)
        for shell, pattern in COMPLETIONS.items():
            completer = get_completion_class(shell)
            assert completer
            script = completer(command, {}, name, f"_{name.upper().replace('-', '_')}_COMPLETE").source()
            yield ROOT / "completions" / pattern.format(name), script


def write() -> None:
    texts = dict(generated())
    for earlier in [*ROOT.glob("man/*/*"), *ROOT.glob("completions/*/*"), *ROOT.glob("bin/stylo-*")]:
        earlier.unlink()
    for path, text in texts.items():
        path.write_text(text)
    for name in commands():
        (ROOT / "bin" / name).symlink_to(".launch")


if __name__ == "__main__":
    write()
