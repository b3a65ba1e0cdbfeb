"""Records and lists as the arrays that the insides work on."""

from stylotools.core.documents import Document
from stylotools.text.preparation import with_any_tokens
from stylotools.text.tokenise import Tokeniser
from stylotools.text.tokens import Prepared

ENGLISH = Tokeniser.for_language("en")


def as_text(record):
    return with_any_tokens(Document.parse(record), ENGLISH)


def as_prepared(record):
    """From a record that has `pos` and `elided`."""
    return Prepared(**vars(as_text(record)))


def split(text, tokeniser=ENGLISH):
    tokens, offsets = tokeniser(text)
    return tokens.tolist(), offsets.tolist()
