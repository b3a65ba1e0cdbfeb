"""Levelling what a house style or a mail program decides. Every character keeps its position."""

import re

_QUOTES = "'\"‘’‚‛‹›′´`ʼ“”„‟«»″"
_STRAIGHT = str.maketrans(dict.fromkeys(_QUOTES, "'"))
_QUOTATION_MARKS = re.compile(r"'(?:(?<![^\W_]')|(?![^\W\d_]))'*")
_REPLY_PREFIX = re.compile(r"(?:^|(?<=\r))[^\S\r\n]*>(?:[^\S\r\n]?>)*", re.MULTILINE)
_NOTHING = "\u200b"


def levelled(text: str) -> str:
    """An apostrophe stands within a word, and any other run of quotes is one double quote. Reply prefixes go."""
    text = _QUOTATION_MARKS.sub(lambda marks: '"'.ljust(len(marks[0]), _NOTHING), text.translate(_STRAIGHT))
    return _REPLY_PREFIX.sub(lambda prefix: " " * len(prefix[0]), text) if ">" in text else text
