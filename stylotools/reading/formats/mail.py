"""E-mail: the sender's own words, without quoted replies, forwarded messages or a signature."""

import re
from collections.abc import Iterator
from email import message_from_bytes, policy
from email.utils import parseaddr

from stylotools.core.errors import RecordError
from stylotools.core.records import Record
from stylotools.reading.files import decode
from stylotools.reading.formats.html import html_text
from stylotools.reading.source import Row, Source

_WROTE = r"(?:On|Am|Le|El|Op) [^\n]*\d[^\n]*(?:\n[^\n>]*)?\b(?:wrote|schrieb|a écrit|escribió|schreef)\b[^\n]*:"
_INTRODUCTION = re.compile(rf"(?m)^(?:{_WROTE}|[^\n>]* (?:wrote|writes):)[ \t]*\n+(?=>|\Z)")
_REST_IS_NOT_THEIRS = re.compile(
    r"(?m)^(?:-- $|-+ ?(?:Original [Mm]essage|Forwarded [Mm]essage|Forwarded by)|Begin forwarded message:"
    rf"|(?:_{{5,}}\n+)?\*?From:[^\n]*\n+\*?(?:Sent|Date|To):|Sent from my \w+[^\n.]{{0,20}}$|{_WROTE}[ \t]*$)"
)
_QUOTED = re.compile(r"(?m)^[ \t]*>.*\n?")
_MESSAGE_START = re.compile(rb"(?m)^From \S+ .*\d.*\r?\n")


def _message(data: bytes, encoding: str | None) -> Record:
    message = message_from_bytes(data, policy=policy.default)
    body = message.get_body(("plain", "html"))
    if body is None:
        raise RecordError("the message has no text part", "save its attachments and read those")
    payload = body.get_payload(decode=True)
    assert isinstance(payload, bytes)
    declared = body.get_content_charset()
    text = decode(payload, encoding or (declared if declared not in ("us-ascii", "iso-8859-1") else None))
    if body.get_content_subtype() == "html":
        text = html_text(text, also_skipped={"blockquote"})
    own = _QUOTED.sub("", _REST_IS_NOT_THEIRS.split(_INTRODUCTION.sub("", text), maxsplit=1)[0]).strip()
    if not own:
        raise RecordError("the message has no words of the sender's own", "leave it out")
    # A From line is only a claim, so it becomes the author only by --author-field sender.
    sender = parseaddr(str(message.get("From", "")))[1].lower()
    return {"text": own, **({"sender": sender} if sender else {})}


def read_eml(source: Source) -> Iterator[Row]:
    yield 0, _message(source.data, source.encoding)


def read_mbox(source: Source) -> Iterator[Row]:
    before, *messages = _MESSAGE_START.split(source.data)
    if before.strip() or not messages:
        raise RecordError("the file does not start as an mbox does", "use --format eml for a single message")
    for number, message in enumerate(messages, 1):
        try:
            yield number, _message(re.sub(rb"(?m)^>(>*From )", rb"\1", message), source.encoding)
        except RecordError as error:
            yield number, error
        except LookupError as error:
            yield number, RecordError(f"the message cannot be decoded ({error})", "name its --encoding")
