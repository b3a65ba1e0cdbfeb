"""The pieces of evidence. --method, its help, the manual and the tests all come from this table."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from stylotools.core.tables import Extension

if TYPE_CHECKING:
    from stylotools.verification.piece import Loader  # noqa: F401 (named in quotes below)


@dataclass(frozen=True)
class Piece(Extension["Loader"]):
    """One that `needs_reference` cannot be measured, or calibrated, without other writers' texts."""

    needs_reference: bool = False


EVIDENCE = {
    "style": Piece(f"{__name__}.style:own", "closeness in the model's style space"),
    "general": Piece(f"{__name__}.style:general", "the same in the bundled space, for a model built on it"),
    "compression": Piece(f"{__name__}.compression:Compression", "how much one text helps to compress the other"),
    "unmask": Piece(f"{__name__}.unmask:UnmaskingCurve", "how fast the unmasking curve falls"),
}
