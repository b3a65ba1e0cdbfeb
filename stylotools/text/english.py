"""spaCy's English tokenizer rules, applied without importing spaCy, which takes longer than most runs.

The rules are read from the installed spaCy once and cached. The tests hold the result equal to spaCy's own.
"""

import os
import re
from contextlib import suppress
from functools import cache, cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import orjson

from stylotools.core.errors import StyloError
from stylotools.core.records import Record
from stylotools.runtime import atomic

_SEARCHES = ("prefix_search", "suffix_search", "infix_finditer", "url_match")


def _from_spacy() -> Record:
    import spacy

    tokenizer: Any = spacy.blank("en").tokenizer
    searches = {name: getattr(tokenizer, name).__self__.pattern for name in _SEARCHES}
    specials = {text: [token[spacy.symbols.ORTH] for token in tokens] for text, tokens in tokenizer.rules.items()}
    rules = EnglishRules({**searches, "specials": {}, "phrases": []})
    # A special case that holds an affix is also looked for after splitting, as the tokens that it would fall into.
    phrases = [rules.by_affixes(text) for text in specials if not text.isspace()]
    return {**searches, "specials": specials, "phrases": [tokens for tokens in phrases if len(tokens) > 1]}


def _cache_files() -> list[Path]:
    spec = find_spec("spacy")
    stamp = Path(str(spec and spec.origin)).stat()
    name = f"english-rules-{stamp.st_mtime_ns}-{stamp.st_ino}.json"
    own = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "stylotools")  # noqa: PTH111
    return [folder / name for folder in (Path(__file__).parent / "__pycache__", own) if folder.is_absolute()]


@cache
def english_rules() -> "EnglishRules":
    for path in (paths := _cache_files()):
        with suppress(OSError, ValueError, KeyError):
            return EnglishRules(orjson.loads(path.read_bytes()))
    rules = _from_spacy()
    for path in paths:
        with suppress(OSError, StyloError):
            path.parent.mkdir(parents=True, exist_ok=True)
            with atomic.output(str(path)) as file:
                file.write(orjson.dumps(rules))
            break
    return EnglishRules(rules)


class EnglishRules:
    def __init__(self, rules: Record) -> None:
        self._rules = rules
        self._specials: dict[str, list[str]] = rules["specials"]
        self._phrases = frozenset(map(tuple, rules["phrases"]))
        self._longest_phrase = max(map(len, self._phrases), default=0)
        self._prefix, self._suffix = (re.compile(rules[name]).search for name in _SEARCHES[:2])
        # Any other run of letters is treated as every other is.
        self.special_words = frozenset(re.findall("[A-Za-z]+", " ".join(self._specials)))

    @cached_property
    def _infix(self) -> re.Pattern[str]:
        return re.compile(self._rules["infix_finditer"])

    @cached_property
    def _url(self) -> re.Pattern[str]:
        return re.compile(self._rules["url_match"])

    def __call__(self, run: str) -> list[str]:
        tokens = self.by_affixes(run)
        found = [
            (end - start, start)
            for start in range(len(tokens) - 1)
            for end in range(start + 2, min(len(tokens), start + self._longest_phrase) + 1)
            if tuple(tokens[start:end]) in self._phrases
        ]
        seen: set[int] = set()
        chosen = []
        for length, start in sorted(found, key=lambda phrase: (-phrase[0], phrase[1])):
            if start not in seen and start + length - 1 not in seen:
                chosen.append((start, start + length))
            seen.update(range(start, start + length))
        for start, end in sorted(chosen, reverse=True):
            tokens[start:end] = self._specials["".join(tokens[start:end])]
        return tokens

    def by_affixes(self, run: str) -> list[str]:
        """Peel prefixes and suffixes until a special case is left or nothing comes off, then cut at infixes."""
        before: list[str] = []
        after: list[str] = []
        while run and run not in self._specials and not (run.isascii() and run.isalpha()):
            prefix = found.group() if (found := self._prefix(run)) else ""
            rest = run[len(prefix) :]
            suffix = found.group() if rest not in self._specials and (found := self._suffix(rest)) else ""
            if suffix and run[: -len(suffix)] in self._specials:
                prefix = ""
            if not (prefix or suffix):
                break
            before.append(prefix)
            after.append(suffix)
            run = run[len(prefix) : len(run) - len(suffix)]
        return list(filter(None, [*before, *self._middle(run), *reversed(after)]))

    def _middle(self, run: str) -> list[str]:
        if run in self._specials:
            return self._specials[run]
        if not run or (run.isascii() and run.isalnum()) or ("." in run and self._url.match(run)):
            return [run]
        cuts = [edge for found in self._infix.finditer(run) if found.start() for edge in found.span()]
        return [run[start:end] for start, end in zip([0, *cuts], [*cuts, len(run)], strict=True)]
