"""An HTML message as the plain one that it stands for, with > before what it quotes."""

import re

from selectolax.lexbor import LexborNode

from stylotools.reading.dropped import SIGNATURE, Dropped
from stylotools.reading.formats.html import parsed
from stylotools.reading.formats.html_parts import PageParts, contents, mark
from stylotools.reading.formats.mail_headers import introduces
from stylotools.reading.markup import LINE, PARAGRAPH, Markup

_QUOTING = re.compile(r"(?i)\bcite\b|gmail_quote|protonmail_quote|replbq|quoted|border-left\s*:(?!\s*(?:none|0))")
_QUOTING_DIV = re.compile(r"yahoo_quoted|moz-forward-container|protonmail_quote|mail-editor-reference|zmail_extra")
_SIGNING = re.compile(r"gmail_signature|moz-signature|protonmail_signature|ms-outlook-mobile-signature|\bSignature\b")


def _labels(node: LexborNode) -> str:
    return " ".join(filter(None, node.attributes.values()))


def _is_quotation(node: LexborNode) -> bool:
    """Mail programs also indent the sender's own paragraphs with a blockquote."""
    if node.tag != "blockquote":
        return node.tag == "div" and bool(_QUOTING_DIV.search(_labels(node)))
    if _QUOTING.search(_labels(node)) or "cite" in node.attributes:
        return True
    before = node.prev
    while before is not None and not before.text().strip():
        before = before.prev
    return before is not None and introduces(" ".join(before.text().split())[-300:])


def html_as_mail(html: str, dropped: Dropped) -> str:
    page = parsed(html)
    parts = PageParts(page, own_words=False, on_a_site=False)

    def reason(node: LexborNode) -> str | None:
        return SIGNATURE if node.tag in ("div", "pre") and _SIGNING.search(_labels(node)) else parts.reason(node)

    def quoting(node: LexborNode) -> list[LexborNode | str]:
        if _is_quotation(node):
            return [f"{PARAGRAPH}> {' '.join(Markup(contents, parts.reason, mark).prose(node, Dropped()).split())}"]
        if node.tag == "pre":
            return [node.text().replace("\n", LINE)]
        return list(contents(node))

    return Markup(quoting, reason, mark).prose(page.root, dropped) if page.root else ""
