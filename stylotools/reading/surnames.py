"""Recognising an author's name in a text."""

import re

_PARTS = re.compile(r"[^\W\d_]+")
_CAMEL = re.compile(r"(?<=[a-z]{2})(?=[A-Z])")


def surname(author: str) -> str | None:
    """A pattern for the surname in a label such as 'Austen, Jane', 'jane_austen' or 'JaneAusten'."""
    parts = _PARTS.findall(author.split(",")[0])
    parts = [part for part in parts if part.lower() not in ("jr", "sr", "ii", "iii")]
    name = (_CAMEL.split(parts[0]) if len(parts) == 1 and "," not in author else parts or [""])[-1]
    if len(name) < 3:
        return None
    # Lower case is left out, because many surnames are also words.
    forms = {name[0].upper() + name[1:], name.capitalize(), name.upper()}
    return rf"\b(?:{'|'.join(sorted(forms))})\b"
