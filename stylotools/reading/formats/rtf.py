"""Rich Text Format. striprtf gives the text, but it knows nothing of what is hidden, deleted or quoted."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from striprtf.striprtf import font_table_group, rtf_to_text

from stylotools.core.errors import RecordError
from stylotools.reading import dropped as why
from stylotools.reading.formats.word_styles import apparatus_in_style, reason_for_field
from stylotools.reading.markup import LINE, PARAGRAPH, paragraphs
from stylotools.reading.source import Extract, Source

_TOKEN = re.compile(r"(?s)\\([a-z]+)(-?\d*) ?|\\'..|\\.|[{}]|[^\\{}]+")
_BINARY = re.compile(r"\\bin(\d+) ?")
_STYLE = re.compile(r"\{\\s(\d+)(?:\\[a-z]+-?\d* ?|\s|\{[^{}]*\})*+([^;{}\\]+);")
_PROPERTY = re.compile(r"\{\\(author|operator) ([^{}]*)\}")
_GROUPS = {"footnote": why.NOTES, "annotation": why.COMMENTS, "shptxt": why.BOXES}
_GROUPS |= {part + side: why.RUNNING for part in ("header", "footer") for side in ("", "f", "l", "r")}
_GROUPS |= dict.fromkeys(["fldinst", "pict", "objdata", "themedata", "datastore", "stylesheet", "info"], why.MARKUP)
_GROUPS |= dict.fromkeys(["listtable", "latentstyles", "colortbl", "listtext", "pntext"], why.MARKUP)
_SWITCHES = {"v": why.HIDDEN, "deleted": why.DELETED}
_BREAKS = dict.fromkeys(["par", "cell", "nestcell", "sect", "page"], PARAGRAPH) | {"line": LINE, "row": ""}
_DEEPEST = 250


@dataclass
class _Group:
    """Why text is dropped here: for the group that it is in, for its characters' format, or for its paragraph's."""

    group: str | None = None
    characters: str | None = None
    paragraph: str | None = None
    instruction: str = ""


def _without_binary(rtf: str) -> str:
    parts, done = [], 0
    while found := _BINARY.search(rtf, done):
        parts.append(rtf[done : found.start()])
        done = found.end() + int(found[1])
    return "".join([*parts, rtf[done:]])


def _sorted_tokens(rtf: str, own_words: bool) -> Iterator[tuple[str | None, str]]:
    """Each token that striprtf should see, with the reason for dropping it if there is one."""
    styles = {number: apparatus_in_style(name.strip()) for number, name in _STYLE.findall(rtf) if own_words}
    groups = [_Group()]
    for found in _TOKEN.finditer(rtf):
        token, word, number, here = found.group(), found[1], found[2], groups[-1]
        if token in "{}":
            groups = [*groups, replace(here)] if token == "{" else groups[:-1] or groups
            if len(groups) > _DEEPEST:
                raise RecordError("the file is nested too deeply", "open it and save it again")
            yield None, token
        elif word in _GROUPS:
            here.group = why.MARKUP if here.group == why.MARKUP else _GROUPS[word]
            if word == "fldinst":
                groups[max(0, len(groups) - 2)].instruction = re.sub(
                    r"\\\w+|[{}]", "", rtf[found.end() : found.end() + 200]
                )
        elif word == "fldrslt":
            here.group = here.group or reason_for_field(here.instruction, own_words)
        elif word in _SWITCHES or word == "plain":
            here.characters = None if number == "0" else _SWITCHES.get(word)
        elif word in ("pard", "s"):
            here.paragraph = styles.get(number)
        else:
            reason = here.group or here.characters or here.paragraph
            yield None if word in ("f", "uc") else reason, _BREAKS.get(word, PARAGRAPH if token == "\\\n" else token)
    if groups[1:]:
        raise RecordError("the file is cut short", "fetch or save it again")


def _text(rtf: str) -> str:
    halves = rtf_to_text(rtf).encode("utf-16", "surrogatepass")
    return paragraphs(halves.decode("utf-16", "replace"))


def read(source: Source) -> Extract:
    if not source.data.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{\\rtf"):
        raise RecordError("the file is not RTF", "correct its name")
    rtf = _without_binary(source.data[source.data.index(b"{") :].decode("latin-1"))
    rtf = re.sub("[\x80-\xff]", lambda byte: f"\\'{ord(byte.group()):x}", rtf).replace("\r\n", "\n")
    streams: dict[str | None, list[str]] = defaultdict(list)
    last = None
    for reason, token in _sorted_tokens(rtf, source.own_words):
        # A control word may have ended at a token that is not in its stream.
        ended = token + " " if token[:1] == "\\" and token[1:2].isalpha() and token[-1] != " " else token
        streams[reason].append(" " + ended if reason and reason != last else ended)
        last = reason
    opening = "{" + "".join(re.findall(r"\\ansicpg\d+", rtf[:200])) + font_table_group(rtf)
    dropped = why.Dropped()
    for reason in [r for r in streams if r and r != why.MARKUP]:
        dropped.add(reason, _text(opening + "".join(streams[reason]) + "}"))
    names = {"author": "creator", "operator": "last_editor"}
    about = {names[kind]: _text(f"{opening}{name}}}") for kind, name in _PROPERTY.findall(rtf) if name.strip()}
    return Extract(_text("".join(streams[None])), dropped, about)
