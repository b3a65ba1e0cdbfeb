"""Lists of words by frequency: wordfreq's, or the user's. Only training and eliding without a model read them."""

import re
from collections import Counter
from collections.abc import Mapping
from itertools import islice
from pathlib import Path

from stylotools.core.errors import MisuseError, RecordError, StyloError
from stylotools.reading import files

_COLUMNS = re.compile(r"[\s,;]+")
_WORDFREQ_CODES = {"bs": "sh", "hr": "sh", "sr": "sh", "tl": "fil"}


def general_rates(lang: str) -> Mapping[str, float]:
    """Each folded word's rate in the language at large, commonest first. Empty if there is no list."""
    import wordfreq

    code = _WORDFREQ_CODES.get(lang, lang)
    return wordfreq.get_frequency_dict(code) if code in wordfreq.available_languages() else {}


def frequent_words(lang: str, count: int, elisions: bool = False) -> list[str]:
    """With `elisions`, the list's "dell'anno" counts for the "dell'" that the tokeniser makes of it."""
    import wordfreq

    if (code := _WORDFREQ_CODES.get(lang, lang)) not in wordfreq.available_languages():
        raise MisuseError(f"there is no frequency list for '{lang}'", "give your own with --words")
    ranked = wordfreq.iter_wordlist(code)
    if elisions:
        rates = Counter(general_rates(lang))
        for word, rate in general_rates(lang).items():
            if "'" in word:
                rates[word.partition("'")[0]] += rate  # type: ignore[assignment]
        ranked = (word for word, _ in rates.most_common())
    return list(islice((w for w in ranked if (elisions or "'" not in w) and not any(map(str.isdigit, w))), count))


def read_word_list(path: str) -> list[str]:
    """One word a line, commonest first; or words with counts in either column, under an optional header."""
    try:
        text = files.decode(Path(path).read_bytes())
    except RecordError as error:
        raise StyloError(f"{path}: {error.cause}", "save it as UTF-8") from None
    lines = (line.strip() for line in text.split("\n") if not line.startswith("#"))
    rows = [cells for line in lines if (cells := [c.strip('"') for c in _COLUMNS.split(line) if c.strip('"')])]
    if all(len(row) == 1 for row in rows):
        words = [row[0] for row in rows]
    else:
        counted = [entry for row in rows if (entry := _counted(row))]
        if len(counted) < sum(len(row) > 1 for row in rows[1:]):
            raise StyloError(f"{path}: not a word list", "give one word a line, alone or with its count")
        words = [word for word, _ in sorted(counted, key=lambda entry: -entry[1])]
    if not words:
        raise StyloError(f"{path}: the word list is empty")
    return words


def _counted(row: list[str]) -> tuple[str, float] | None:
    for word, count in (row, row[::-1]) if len(row) == 2 else ():
        if re.fullmatch(r"\d+(\.\d+)?(e-?\d+)?", count):
            return word, float(count)
    return None
