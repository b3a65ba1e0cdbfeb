"""The flags that choose a tagger and a word list."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import click

from stylotools.cli.options import Decorator, device_option, given, group, refuse_with
from stylotools.errors import MisuseError

if TYPE_CHECKING:
    from stylotools.text.elide import Elider
    from stylotools.text.taggers import Tagger

spacy_option = click.option(
    "--spacy",
    metavar="NAME_OR_DIR",
    help="Tag with this spaCy pipeline. A model trained with one needs it too.",
)


lang_option = click.option("--lang", metavar="CODE", help="The texts' language, such as de.  [default: en]")


@dataclass(frozen=True)
class Tagging:
    spacy: str | None
    tagger: str | None
    lang: str | None
    device: str

    @property
    def chosen(self) -> bool:
        return bool(given("spacy", "tagger"))

    def load(self, advise: Callable[[str], None]) -> "Tagger":
        from stylotools.stream.models import Model
        from stylotools.text.taggers import CnnTagger, ShapeTagger, SpacyTagger

        tagger: Tagger
        if self.spacy:
            refuse_with("--spacy", "tagger")
            tagger = SpacyTagger(self.spacy)
        elif self.tagger or self.lang in (None, "en"):
            tagger = CnnTagger(
                (Model.load(self.tagger, "tagger") if self.tagger else Model.bundled("tagger")).on(self.device)
            )
        else:
            tagger = ShapeTagger(str(self.lang))
            tagger.tokeniser("check")
            advise(f"no tagger for '{self.lang}', so word shapes stand in for tags; name one with --spacy")
        if self.lang not in (None, tagger.tokeniser.lang):
            raise MisuseError(f"the tagger is for '{tagger.tokeniser.lang}', not for --lang {self.lang}")
        return tagger


tagging_options = group(
    "tagging",
    Tagging,
    lang_option,
    spacy_option,
    device_option,
    click.option("--tagger", type=click.Path(), metavar="DIR", help="Tag with a model from stylo-train tagger."),
)


class _Keep(click.ParamType[int | str]):
    name = "N|all"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int | str:
        if value == "all":
            return "all"
        return int(value) if str(value).isdecimal() else self.fail(f"'{value}' is not a count or 'all'", param, ctx)


@dataclass(frozen=True)
class Eliding:
    keep: int | str | None
    words: str | None

    def load(self, lang: str, usual_keep: int | str, mask: str = "tag") -> "Elider":
        from stylotools.text.elide import Elider, read_word_list

        words = read_word_list(self.words) if self.words else None
        keep = self.keep if self.keep is not None else len(words) if words else usual_keep
        count = keep if isinstance(keep, int) else None
        return Elider(words, count, mask) if words else Elider.by_frequency(lang, count, mask)


def eliding_options(default: str) -> Decorator:
    return group(
        "eliding",
        Eliding,
        click.option(
            "--keep",
            type=_Keep(),
            metavar="N|all",
            help=f"Keep the N commonest words of the language.  [default: {default}]",
        ),
        click.option(
            "--words",
            type=click.Path(),
            metavar="FILE",
            help="Your own list, all kept unless --keep is given: a word a line, commonest first or with counts.",
        ),
    )
