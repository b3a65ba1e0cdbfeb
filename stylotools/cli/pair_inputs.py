"""How the commands that compare texts find their pairs."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

import click

from stylotools.cli.options import Inputs
from stylotools.errors import MisuseError

if TYPE_CHECKING:
    from stylotools.stream.items import Item
    from stylotools.stream.records import Record

known_option = click.option(
    "--known",
    type=click.Path(),
    metavar="PATH",
    help="Question each input against these texts by its claimed author, or by every author if it claims none. "
    "An input's sub-folder then names its claimed author.",
)


class PairInputs(NamedTuple):
    """The inputs, what turns each of them into pairs, and what digests the other texts in those."""

    items: Iterator["Item"]
    pairs: Callable[["Record"], list["Record"]] = lambda record: [record]
    context: Callable[["Record"], bytes] | None = None


def pair_inputs(inputs: Inputs, known: str | None) -> PairInputs:
    from stylotools.stream.filters import map_every
    from stylotools.stream.records import check_document
    from stylotools.verification.pairing import KnownTexts

    if known:
        items = inputs.items("claimed_author")
        archive = KnownTexts(map_every(check_document, inputs.other(known).items()))
        return PairInputs(items, archive, archive.digest)
    texts = [operand for operand in inputs.operands or ["-"] if not inputs.reader().holds_records(operand)]
    if not texts:
        return PairInputs(inputs.items())
    if len(texts) != 2 or len(inputs.operands) != 2:
        raise MisuseError("give exactly two texts, known then questioned", "for more, use --known or a file of pairs")
    return PairInputs(iter([_pair_of_operands(inputs)]))


def _pair_of_operands(inputs: Inputs) -> "Item":
    from stylotools.stream.filters import map_every
    from stylotools.stream.items import Item
    from stylotools.stream.records import check_document

    known, questioned = (list(map_every(check_document, inputs.reader().items([path]))) for path in inputs.operands)
    if len({document.get("author") for document in known}) > 1:
        raise MisuseError(f"{inputs.operands[0]} holds texts by several authors", "name it with --known")
    if len(questioned) != 1:
        raise MisuseError(f"{inputs.operands[1]} holds {len(questioned)} texts, not one", "use --known for many")
    name = questioned[0]["id"]
    return Item(name, None, {"id": name, "pair": [known, questioned[0]]})
