"""Removing from a file's text what its author did not write."""

import re
import unicodedata

from stylotools.core.records import Record
from stylotools.reading.surnames import surname

_START = re.compile(
    r"(?im)^[ \t]*\*{3} ?START OF (?:THE|THIS) PROJECT GUTENBERG[^*]{0,300}\*{3}|^\*END\*? ?THE SMALL PRINT.*"
)
_END = re.compile(
    r"(?im)^[ \t]*(?:\*{3} ?END OF (?:THE|THIS) PROJECT GUTENBERG|End of (?:the |this )?Project Gutenberg)"
)
_CREDIT = re.compile(r"\A\s*(?:Produced|E-?text prepared|Transcribed) by .*(?:\n.+){0,4}(?=\n\s*\n)")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_SOFT_HYPHEN = re.compile("\u00ad(?:[ \t]*\n\\s*)?")
_LINE_END_HYPHEN = re.compile(r"[-‐][ \t]*\n[ \t\f]*([^\W\d_]+)")
_WORD = re.compile(r"[^\W\d_]+(?:[-‐][^\W\d_]+)*")
_LAST_WORD = re.compile(r"[^\W\d_]+\Z")
# In Zipf units: 'without' is nearly as common as its halves, and 'wellknown' is far rarer than either.
_RARER_THAN_HALVES = 1.5


def cleaned(text: str) -> str:
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found.group()), _without_licence(text))
    return _dehyphenated(_SOFT_HYPHEN.sub("", text))


def _without_licence(text: str) -> str:
    if "GUTENBERG" not in text and "Gutenberg" not in text:
        return text
    books = _START.split(text)
    if len(books) == 1 and not _END.search(text):
        return text
    return "\n\n".join(_CREDIT.sub("", _END.split(book, maxsplit=1)[0]).strip() for book in books[1:] or books) + "\n"


def _dehyphenated(text: str) -> str:
    if not _LINE_END_HYPHEN.search(text):
        return text
    own_words = set(_WORD.findall(text.lower().replace("‐", "-")))

    def mended(found: re.Match[str]) -> str:
        before = _LAST_WORD.search(text[max(0, found.start() - 40) : found.start()])
        return found[1] if before and _is_one_word(before.group(), found[1], own_words) else found.group()

    return _LINE_END_HYPHEN.sub(mended, text)


def _is_one_word(start: str, end: str, own_words: set[str]) -> bool:
    """The text's own spelling elsewhere decides; failing that, English word frequencies do."""
    whole = (start + end).lower()
    if f"{start}-{end}".lower() in own_words or (end[0].isupper() and not start.isupper()):
        return False
    if whole in own_words:
        return True
    if end in ("and", "or", "und", "oder"):  # pre- and post-war
        return False
    from wordfreq import zipf_frequency

    return zipf_frequency(whole, "en") >= min(zipf_frequency(half, "en") for half in (start, end)) - _RARER_THAN_HALVES


def scrubbed(document: Record, first_lines: int) -> Record:
    """Hitschler et al. drop a paper's first lines, and every line that has its author's surname."""
    names = [surname(name) for key in ("author", "claimed_author") if isinstance(name := document.get(key), str)]
    lines = document["text"].split("\n")[first_lines:]
    kept = (line for line in lines if not any(re.search(name, line) for name in names if name))
    return document | {"text": "\n".join(kept)}
