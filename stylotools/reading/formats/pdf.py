"""PDF, without its running heads and page numbers."""

import re
from collections import Counter

import pypdfium2

from stylotools.core.errors import RecordError
from stylotools.reading.source import Source

_PAGE_NUMBER = re.compile(r"\W*([Pp]age\s+)?(\d{1,4}|[ivx]{1,6})(\s*(of|/)\s*\d{1,4})?[\s\])–—-]*")
_MARGIN_LINES = 2
# PDFium joins the lines around a line-end hyphen, and leaves one of these in its place.
_LINE_END_HYPHEN = re.compile("[\x02\ufffe]")


def read(source: Source) -> str:
    pages, size = [], 0
    with pypdfium2.PdfDocument(source.data) as document:
        for page in document:
            text = _LINE_END_HYPHEN.sub("-\n", page.get_textpage().get_text_range())
            pages.append([line.strip() for line in text.splitlines() if line.strip()])
            page.close()
            if (size := size + len(text)) > source.most_bytes:
                raise RecordError(f"the PDF has over {source.most_bytes // 10**6} MB of text", "split it")
    text = "\n".join(line for lines in _without_furniture(pages) for line in lines)
    if not any(map(str.isalpha, text)):
        raise RecordError("the PDF has no text, so it is probably a scan", "run OCR on it first")
    return text


def _pattern(line: str) -> str:
    return re.sub(r"[\d\s]+", "", line)


def _without_furniture(pages: list[list[str]]) -> list[list[str]]:
    """Lines in a margin go if they are a page number, or recur there on many pages but for their numbers."""
    margins = Counter(p for lines in pages for p in set(map(_pattern, lines[:_MARGIN_LINES] + lines[-_MARGIN_LINES:])))

    def is_furniture(line: str) -> bool:
        repeats = margins[_pattern(line)]
        # A short line of dialogue may recur by chance, so a sentence must recur on most pages.
        enough = len(pages) / 2 if line.endswith((".", "?", "!", '"', "”")) else min(3, len(pages) - 1)
        return bool(_PAGE_NUMBER.fullmatch(line)) or repeats >= max(2, enough)

    kept = [list(lines) for lines in pages]
    for lines in kept:
        for end in (0, -1):
            for _ in range(_MARGIN_LINES):
                if lines and is_furniture(lines[end]):
                    del lines[end]
    return kept
