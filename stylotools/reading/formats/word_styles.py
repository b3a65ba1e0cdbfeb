"""What the styles and fields of a word processor say of the text in them."""

import re

from stylotools.reading import dropped as why

_STYLES = {
    why.QUOTATION: r"quot|block ?(?:text|quote)|zitat|citation|^cita\b|citaat|epigraph|^extract$",
    why.BIBLIOGRAPHY: r"bibliogra|^references?$|reference ?list|works ?cited|literaturverz",
    why.CONTENTS: r"^(?:toc|contents|index) ?(?:\d|heading)|table ?of ?(?:figures|authorities)",
    why.FRONT_MATTER: r"^(?:title|subtitle|author|date|cover.*)$",
    why.NOTES: r"(?:foot|end)note",
}
_ALWAYS = {
    why.GENERATED: r"^\W*(?:PAGE|NUMPAGES|PAGEREF|NOTEREF|DATE|TIME|\w+DATE|FILENAME|NUMWORDS|SEQ|MACROBUTTON)\b"
}
_APPARATUS = {why.CONTENTS: r"^\W*(?:TOC|INDEX|TOA)\b", why.BIBLIOGRAPHY: r"BIBL|CITATION|EN\.(?:CITE|REFLIST)"}


def _first(patterns: dict[str, str], text: str) -> str | None:
    return next((reason for reason, pattern in patterns.items() if re.search(pattern, text)), None)


def apparatus_in_style(name: str) -> str | None:
    return _first(_STYLES, name.lower())


def reason_for_field(instruction: str, own_words: bool) -> str | None:
    return _first(_ALWAYS | _APPARATUS if own_words else _ALWAYS, instruction)
