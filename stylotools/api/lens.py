"""Lending the bundled verifier's style space to attribution."""

from stylotools.attribution.method import Lens
from stylotools.core.models import Model
from stylotools.text.preparation import Preparation
from stylotools.text.tokens import Prepared
from stylotools.verification.population import Population


def bundled_lens(prepare: Preparation, texts: list[Prepared]) -> Lens | None:
    """The space that suits the texts, if they were tagged as it needs."""
    model = Model.bundled("verify")
    if model["preprocessing"]["tag"] != prepare.tagger.settings:
        return None
    return Lens(Population.suiting(Population.all_of(model), texts).space, Preparation.of(model).elider)
