"""The three methods. Each loads its model once, and then takes any number of texts."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from stylotools.api.inputs import PathName, Records, as_items, as_record, load
from stylotools.core.errors import MisuseError
from stylotools.core.records import Record
from stylotools.runtime.filters import map_every
from stylotools.text.preparation import Preparation

Side = str | Record | Sequence[str | Record]


def _as_pair(known: Side, questioned: Side) -> Record:
    sides = [
        list(side) if isinstance(side, Iterable) and not isinstance(side, str | dict) else side
        for side in (known, questioned)
    ]
    return {"id": questioned.get("id") if isinstance(questioned, dict) else None, "pair": sides}


class Attributor:
    """Says which of a model's authors wrote a text. With `false_alarm`, it may say none of them."""

    def __init__(
        self,
        model: PathName,
        *,
        false_alarm: float | None = None,
        explain: bool = False,
        spacy: str | None = None,
        device: str = "cpu",
    ) -> None:
        from stylotools.attribution import attributor

        if false_alarm is not None and not 0 < false_alarm < 1:
            raise MisuseError("the false-alarm rate must lie between 0 and 1")
        self._attributor = attributor.Attributor(load(model, "attribute", device), spacy, false_alarm, explain)
        self.signature: str = self._attributor.signature

    def __call__(self, document: Record | str) -> Record:
        return self._attributor(as_record(document))

    def by_chunk(self, document: Record | str) -> list[Record]:
        return self._attributor.by_chunk(as_record(document))


class Unmasker:
    """Generalized unmasking. `curve` takes the settings of the curve, named as the flags are, such as `runs`."""

    def __init__(
        self,
        model: PathName | None = None,
        *,
        threshold: float = 0.1,
        length: int | None = None,
        lang: str | None = None,
        seed: int = 0,
        explain: bool = False,
        **curve: Any,
    ) -> None:
        from stylotools.verification.unmasking import unmasker

        loaded = load(model, "unmask")
        self._unmasker = unmasker.Unmasker(
            loaded, curve, threshold=threshold, length=length, lang=lang, seed=seed, explain=explain
        )
        self.signature: str = self._unmasker.signature

    def __call__(self, pair: Record) -> Record:
        return self._unmasker(as_record(pair))

    def compare(self, known: Side, questioned: Side) -> Record:
        return self(_as_pair(known, questioned))


class Verifier:
    """Says whether one person wrote both sides of a pair, with a likelihood ratio."""

    def __init__(
        self,
        model: PathName | None = None,
        *,
        reference: Records | None = None,
        false_same: float = 0.05,
        false_different: float = 0.05,
        prior: float = 0.5,
        method: str = "default",
        seed: int = 0,
        explain: bool = False,
        spacy: str | None = None,
        device: str = "cpu",
    ) -> None:
        from stylotools.verification import verifier

        policy = verifier.Policy(method, prior, false_same, false_different, seed)
        loaded = load(model, "verify")
        if reference is not None:
            from stylotools.verification.reference import adapted, reference_document

            prepare = partial(reference_document, Preparation.of(loaded, spacy))
            loaded = adapted(loaded, list(map_every(prepare, as_items(reference))))
        self._verifier = verifier.Verifier(loaded.on(device), policy, spacy, explain)
        self.signature: str = self._verifier.signature

    def __call__(self, pair: Record) -> Record:
        return self._verifier(as_record(pair))

    def compare(self, known: Side, questioned: Side) -> Record:
        return self(_as_pair(known, questioned))
