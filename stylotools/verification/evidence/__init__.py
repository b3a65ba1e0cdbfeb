"""The pieces of evidence. --method, its help, the manual and the tests all come from this table."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from stylotools.core.tables import Extension

if TYPE_CHECKING:
    from stylotools.verification.piece import Loader  # noqa: F401 (named in quotes below)


@dataclass(frozen=True)
class Piece(Extension["Loader"]):
    """Training calibrates each, unless it `needs_reference`. One that `ranks` is a `Ranking`."""

    ranks: bool = False
    needs_reference: bool = False


DEFAULT_PIECE = "style"
EVIDENCE = {
    "style": Piece(f"{__name__}.style:Style", "closeness in style, among the writers of the model or reference", True),
    "general": Piece(f"{__name__}.style:General", "the same without adapting to those writers"),
    "compression": Piece(f"{__name__}.compression:Compression", "how much one text helps to compress the other"),
    "unmask": Piece(f"{__name__}.unmask:UnmaskingCurve", "how fast the unmasking curve falls"),
    "grammar": Piece(f"{__name__}.grammar:Grammar", "LambdaG, which needs --reference", True, needs_reference=True),
}
