"""Project Gutenberg's licence, and what its transcribers add."""

import re

from stylotools.reading.dropped import EDITORIAL, Dropped

_START = re.compile(
    r"(?im)^[ \t]*\*{3} ?START OF (?:THE|THIS) PROJECT GUTENBERG[^*]{0,300}\*{3}|^\*END\*? ?THE SMALL PRINT.*"
)
_END = re.compile(r"(?im)^[ \t]*\*{3} ?END OF (?:THE|THIS) PROJECT GUTENBERG")
# Older books end with this alone, but it also stands between the parts of one book.
_END_LINE = re.compile(r"(?im)^[ \t]*End of (?:the |this )?Project Gutenberg(?:['’]s| E-?(?:book|text))\b.*")
_LICENCE = re.compile(r"(?i)Project Gutenberg(?:-tm|™| License| Literary)|gutenberg\.(?:org|net)")
_CREDIT = re.compile(
    r"(?i)Project Gutenberg|Distributed Proofread|pgdp\.net|gutenberg\.(?:org|net)|-h\.(?:htm|zip)\b"
    r"|\A\W*(?:This |An )?(?:e-?(?:text|book)|file|HTML version) (?:was |is )?(?:prepared|produced|created|scanned)"
    r"|\A\W*(?:Produced|Transcribed|Scanned|Proofread|Prepared|Digiti[sz]ed)(?: and \w+)? (?:by|from)\b"
    r"|Images of the original pages"
)
_NOTE_HEADING = re.compile(r"(?i)\A[\W_]*Transcriber(?:['’]?s|s['’])? (?:Note|Amendment|Comment|Change)s?\b")
_OF_EDITING = re.compile(
    r"(?i)typo|spelling|hyphen|punctuation|italic|underscore|\boriginal\b|\b(?:page|p\.) ?\d|corrected|changed to"
    r"|printer|errors|footnotes|retained"
)
_BRACKETED = re.compile(
    r"\[(?:Illustration|Decoration|Frontispiece|Blank Page|Transcriber|Pg\.? ?\w+(?=\])|Page \d+(?=\]))"
    r"(?:[^\[\]]|\[[^\[\]]*\]){0,3000}\]"
)
_PARAGRAPH_END = re.compile(r"(\n[ \t]*\n\s*)")
# Credits stand within so many paragraphs of either end. Further in, the same words may be the author's.
_NEAR_AN_END = 6


def without_transcribers(text: str, dropped: Dropped) -> str:
    if "GUTENBERG" not in text and "Gutenberg" not in text:
        return text
    front, *books = _START.split(text)
    if not (books or _END.search(text) or _END_LINE.search(text)):
        return text
    dropped.add(EDITORIAL, front if books else "")
    return "\n\n".join(_book(book, dropped) for book in books or [front]) + "\n"


def _book(text: str, dropped: Dropped) -> str:
    def cut(found: re.Match[str]) -> str:
        dropped.add(EDITORIAL, found.group())
        return ""

    end = _END.search(text)
    if end is None and (lines := list(_END_LINE.finditer(text))):
        end = lines[-1] if _LICENCE.search(text, lines[-1].end(), lines[-1].end() + 600) else None
    parts = _PARAGRAPH_END.split(_BRACKETED.sub(cut, text[: end.start()] if end else text).strip())
    kept, in_a_note = [], False
    for at, (paragraph, gap) in enumerate(zip(parts[::2], [*parts[1::2], ""], strict=True)):
        in_a_note = bool(_NOTE_HEADING.match(paragraph) or (in_a_note and _OF_EDITING.search(paragraph)))
        near_an_end = min(at, len(parts) // 2 - at) < _NEAR_AN_END
        is_end_line = _END_LINE.match(paragraph) and len(paragraph) < 200 and gap
        if in_a_note or is_end_line or (near_an_end and _is_credit(paragraph)):
            dropped.add(EDITORIAL, paragraph)
        else:
            kept += [_END_LINE.sub(cut, paragraph), gap]
    dropped.add(EDITORIAL, text[end.start() :] if end else "")
    return "".join(kept).strip()


def _is_credit(paragraph: str) -> bool:
    """A book's own line may start as the licence does."""
    own = _END_LINE.sub("", paragraph)
    return len(own) < 700 and bool(_CREDIT.search(re.sub(r"(?im)^End of (?:the |this )?Project Gutenberg", "", own)))
