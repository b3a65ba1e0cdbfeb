"""The sender's own words in a message's text: no quoted or forwarded mail, signature, footer or disclaimer."""

import re
from itertools import groupby

from stylotools.reading.dropped import FORWARDED, QUOTED_MAIL, SIGNATURE, Dropped
from stylotools.reading.formats import mail_headers as headers

_QUOTED = re.compile(r"\s*(?:[A-Z]{1,4}>(?:\s|$)|>|\|(?: |$)(?!.*\|\s*$))")
_ESCAPED = re.compile(r">From \S")
_LONGEST_INTRODUCTION, _LONGEST_SIGNATURE = 4, 12
_FOOTER = re.compile(
    r"(?im)^\S.{0,60} mailing list(?: --.*)?$|/(?:mailman/)?listinfo/|^\W*to unsubscribe\b|^\W*unsubscribe\b.{0,20}[:<]"
    r"|you (?:have )?(?:are )?receiv(?:ed|ing) this (?:e-?mail|message) because|^\W*PLEASE do read the posting guide"
    r"|^\W*(?:to view this discussion|to post to this group|for more options, visit|for additional commands)"
    r"|^\W*this (?:e-?mail|message) (?:has been|was) (?:checked|scanned) (?:for|by)|^\W*virus-free\b"
    r"|^\W*please consider the environment before|^\s*\[\[alternative HTML version deleted|^-+ next part -+$"
    r"|^\W*(?:caution|warning|external)\b.{0,30}(?:originated|came|sent) from outside"
)
_DEVICE = re.compile(
    r"(?i)\s*(?:(?:sent (?:from|via|with|using)|envoyé (?:de|depuis)|enviado (?:desde|do|de)|inviato da|verzonden"
    r"|verstuurd|sendt fra|skickat från|von meinem|gesendet (?:von|mit)|отправлено с)\b.{0,25}"
    r"\b(?:i ?(?:phone|pad)|android|samsung|galaxy|blackberry|mobile?|smartphone|phone|outlook|mail|proton ?mail)\b"
    r"[^.]{0,30}\.?|(?:get|download) outlook for .*|(?:Sent from my \w+[^.]{0,20}))\s*"
)
_LEGAL = re.compile(
    r"(?i)intended (?:only |solely )?(?:for|recipient)|confidential|privileged|in error|notify (?:the sender|us)"
    r"|(?:strictly )?prohibited|disclaimer|addressee|unauthori[sz]ed|delete (?:it|this|the)|liability|vertraulich"
    r"|irrtümlich|nicht gestattet|adressat|confidenti[ae]l|destinata|par erreur|por error|interdit|vertrouwelijk"
)
_SPEAKS_OF_ITSELF = re.compile(
    r"(?i)\b(?:this|diese|ce|cet|este|dit|questo) (?:\w+ )?"
    r"(?:e-?mail|message|communication|transmission|nachricht|courriel|mensaje|correo|bericht|messaggio)"
)
_CONTACT = re.compile(r"(?i)\+?\d[\d ()./-]{7,}\d|https?://|www\.|\w@\w|^\W*(?:tel|phone|fax|mobile?)\b")
_CLOSING = re.compile(
    r"(?i)\s*(?:(?:with )?(?:best|kind|warm|many)(?:est)? (?:regards|wishes|thanks)|regards|best|cheers|thanks"
    r"|thank you|(?:yours )?(?:sincerely|faithfully|truly)|yours|mit freundlichen grüßen|cordialement|saludos)[,.!]?\s*"
)

Reasons = list[str | None]


def _is_sentence(line: str) -> bool:
    return len(line) > 90 or (
        len(line.split()) > 5 and line.rstrip().endswith((".", "?", "!")) and not _CONTACT.search(line)
    )


def _next_filled(lines: list[str], at: int) -> int:
    while at < len(lines) and not lines[at].strip():
        at += 1
    return at


def _mark(reasons: Reasons, start: int, end: int, reason: str) -> None:
    reasons[start:end] = [reason] * (end - start)


def _introduction(lines: list[str], reasons: Reasons, last: int) -> tuple[int, str]:
    """A program's line may be wrapped. What comes before its date or address is the sender's."""
    first = last
    while first and last - first < _LONGEST_INTRODUCTION - 1 and not reasons[first - 1]:
        if not (above := lines[first - 1].rstrip()) or above.endswith(("?", "!", ":")) or _is_sentence(above):
            break
        first -= 1
    dated = (at for at in range(first, last) if re.search(r"\d[:/.-]\d|\d{4}|@", lines[at]))
    first = last if re.match(r"\W*(?:On|Am|Le|El|Op|Il|Em|Den) .*\d", lines[last]) else next(dated, last)
    return first, " ".join(line.strip() for line in lines[first : last + 1])


def _mark_other_messages(lines: list[str], reasons: Reasons) -> None:
    at = 0
    while at < len(lines):
        line, following = lines[at], _next_filled(lines, at + 1) if lines[at].strip() else at
        start, end = at, 0
        if headers.is_separator(line):
            end = at + 1
        elif reasons[at] or not line.strip():
            pass
        elif length := headers.header_length(lines, at):
            end = at + length
        elif following < len(lines) and headers.is_rule(line) and headers.header_length(lines, following):
            end = at + 1
        elif (quotes := following < len(lines) and reasons[following]) or line.rstrip("- ").endswith((":", "：")):
            start, words = _introduction(lines, reasons, at)
            end = at + 1 if headers.introduces_unmarked(words) or (quotes and headers.introduces(words)) else 0
        at = _mark_message(lines, reasons, start, end) if end else at + 1


def _mark_message(lines: list[str], reasons: Reasons, start: int, end: int) -> int:
    """If the message's lines are marked, the sender may write between them. Otherwise the rest is not theirs."""
    reason = FORWARDED if headers.forwards(lines[start]) else QUOTED_MAIL
    while (end := _next_filled(lines, end)) < len(lines) and (length := headers.header_length(lines, end)):
        end += length
    if end < len(lines) and not reasons[end]:
        end = next((at + 1 for at in range(end, len(lines)) if headers.ends_a_forward(lines[at])), len(lines))
    _mark(reasons, start, end, reason)
    return end


def _signature(lines: list[str], filled: list[int]) -> int | None:
    """Where one starts, in a stretch of the sender's lines."""
    for place, at in enumerate(filled):
        rest = [lines[each] for each in filled[place + 1 : place + 2 + _LONGEST_SIGNATURE]]
        is_short, line = len(rest) <= _LONGEST_SIGNATURE, lines[at].strip()
        if lines[at] == "-- " or (line in ("--", "—") and is_short and not any(map(_is_sentence, rest[:1]))):
            return at
        is_ruled = headers.is_rule(line) or line in ("---", "__")
        if not (place and is_short and (is_ruled or _CLOSING.fullmatch(line))) or any(map(_is_sentence, rest)):
            continue
        if any(map(_CONTACT.search, rest)) or (not rest if is_ruled else len(rest) > 1):
            return at if is_ruled else at + 1
    # With nothing to set it off: a last paragraph of a name, and short lines with a number or an address among them.
    last = [at for at in filled[-_LONGEST_SIGNATURE:] if all(map(str.strip, lines[at : filled[-1]]))]
    card = [lines[at] for at in last]
    is_card = len(card) > 2 and last[0] > 0 and not any(_is_sentence(line) or line.rstrip()[-1] == ":" for line in card)
    return last[0] if is_card and not _CONTACT.search(card[0]) and any(map(_CONTACT.search, card)) else None


def _mark_footers(lines: list[str], reasons: Reasons) -> None:
    for is_own, group in groupby(range(len(lines)), lambda at: bool(lines[at].strip()) and not reasons[at]):
        places = list(group)
        if not is_own:
            continue
        # A footer may follow the last sentence with no blank line between them.
        first = next((at for at in places if headers.is_rule(lines[at]) or lines[at].strip() == "--"), places[0])
        text = "\n".join(lines[first : places[-1] + 1])
        flowing = " ".join(text.split())
        is_legal = _SPEAKS_OF_ITSELF.search(flowing) and len({each.lower() for each in _LEGAL.findall(flowing)}) > 1
        is_footer = (
            len(text) < 1000
            and (found := _FOOTER.search(text))
            and not any(map(_is_sentence, text[: found.start()].split("\n")[:-1]))
        )
        if is_footer or (is_legal and not re.search(r"\bI\b", flowing)):
            _mark(reasons, first, places[-1] + 1, SIGNATURE)
        for at in places:
            reasons[at] = SIGNATURE if len(lines[at]) < 90 and _DEVICE.fullmatch(lines[at]) else reasons[at]


def own_words_of(text: str, dropped: Dropped) -> str:
    lines = text.split("\n")
    for at, line in enumerate(lines):
        if _ESCAPED.match(line) and not any(map(_QUOTED.match, lines[max(0, at - 1) : at] + lines[at + 1 : at + 2])):
            lines[at] = line[1:]
    reasons: Reasons = [QUOTED_MAIL if _QUOTED.match(line) else None for line in lines]
    _mark_other_messages(lines, reasons)
    _mark_footers(lines, reasons)
    for reason, group in groupby(range(len(lines)), list(reasons).__getitem__):
        filled = [at for at in group if lines[at].strip() and not reason]
        if (start := _signature(lines, filled)) is not None:
            _mark(reasons, start, filled[-1] + 1, SIGNATURE)
    kept = []
    for reason, run in groupby(zip(lines, reasons, strict=True), lambda each: each[1]):
        passage = "\n".join(line for line, _ in run)
        if reason:
            dropped.add(reason, re.sub(r"(?m)^[> ]+", "", passage))
        elif passage.strip():
            kept.append(passage.strip("\n").rstrip())
    return "\n\n".join(kept).strip()
