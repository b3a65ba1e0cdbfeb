"""The unmasking curve of the two sides' excerpts, from a few runs."""

from dataclasses import dataclass

import numpy as np

from stylotools.core.records import Record
from stylotools.features.calibration import Floats
from stylotools.verification.piece import Setting
from stylotools.verification.sides import Side
from stylotools.verification.unmasking.curves import generalized
from stylotools.verification.unmasking.explain import explain_unmasking
from stylotools.verification.unmasking.settings import Removals, Unmasking

_THIRDS = ("early", "middle", "late")
_QUICK = Unmasking(runs=3)


@dataclass(frozen=True)
class UnmaskingCurve:
    setting: Setting

    def _curve(self, known: Side, questioned: Side) -> tuple[Floats, Removals]:
        return generalized(known.excerpt, questioned.excerpt, _QUICK, None, self.setting.seed)

    def figures(self, known: Side, questioned: Side) -> Record:
        curve = self._curve(known, questioned)[0].round(6)
        means = (float(third.mean()) for third in np.array_split(curve, len(_THIRDS)))
        return dict(zip(_THIRDS, means, strict=True)) | {"curve": curve.tolist()}

    def explain(self, known: Side, questioned: Side) -> Record:
        return explain_unmasking(known.texts, questioned.texts, self._curve(known, questioned)[1])
