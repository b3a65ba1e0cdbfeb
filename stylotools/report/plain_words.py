"""Patterns as a person would say them. The result is HTML, in which the user's words are escaped."""

import re

from markupsafe import Markup, escape

_CLASSES = """
    NN a noun; NNS a plural noun; NNP a name; NNPS a plural name; VB a verb; VBD a past-tense verb; VBG an -ing verb;
    VBN a past participle; VBP a present-tense verb; VBZ a verb in -s; JJ an adjective; JJR a comparative;
    JJS a superlative; RB an adverb; RBR a comparative adverb; RBS a superlative adverb; CC a joining word;
    CD a number; DT a determiner; PDT a word before a determiner; EX an introductory there; FW a foreign word;
    IN a preposition or conjunction; LS a list mark; MD a modal verb; POS a possessive ending; PRP a pronoun;
    PRP$ a possessive pronoun; RP a verb's particle; SYM a symbol; TO the mark of an infinitive; UH an interjection;
    WDT a word like which; WP a word like who; WP$ a word like whose; WRB a word like when; ADD a web address;
    AFX a prefix; HYPH a hyphen; NFP a stray mark; -LRB- an opening bracket; -RRB- a closing bracket;
    `` an opening quotation mark; '' a closing quotation mark; , a comma; . a sentence's end; : a colon or dash;
    $ a currency sign
"""
_TAGS = {entry.split()[0]: " ".join(entry.split()[1:]) for entry in _CLASSES.split(";")}
_MARKS = {",": "a comma", ".": "a full stop", ";": "a semicolon", ":": "a colon", "?": "a question mark"}
_MARKS |= {"!": "an exclamation mark", "-": "a hyphen", "--": "a dash", "(": "an opening bracket", "/": "a slash"}
_MARKS |= {")": "a closing bracket", '"': "a quotation mark", "'": "a quotation mark", "...": "an ellipsis"}
_CASES = {"x": "a word", "Xx": "a capitalised word", "XX": "a word in capitals", "0": "a number"}
_PLACES = {
    "place in the sentence": {"first": "opening a sentence", "second": "as a sentence's second or third word"}
    | {place: f"{place} in a sentence" for place in ("early", "midway", "late")},
    "place after a mark": {"later": "well after any punctuation"}
    | {place: f"as the {place} word after punctuation" for place in ("first", "second", "third")},
    "place before a mark": {"last": "just before punctuation", "last but one": "two words before punctuation"}
    | {"earlier": "well before any punctuation"},
    "repeating a word": {"just used": "that was just used", "lately used": "that was lately used"}
    | {"used before": "that was used a little earlier", "fresh": "that has not been used lately"},
}


def _token(token: str) -> Markup:
    if tag := re.fullmatch(r"<(.+)>", token):
        return escape(_TAGS.get(tag[1]) or f"a word like “{tag[1]}”")
    return escape(_MARKS[token]) if token in _MARKS else Markup("<i>{}</i>").format(token)


def _in_order(parts: list[Markup]) -> Markup:
    """Words that follow each other are said as one phrase."""
    phrases = Markup("\n").join(parts).replace(Markup("</i>\n<i>"), " ").split("\n")
    return Markup(" before " if len(phrases) == 2 else ", then ").join(phrases)


def _as_written(part: str) -> Markup:
    bare = part.removeprefix("␣")
    said = escape(_CASES[bare]) if bare in _CASES else _token(bare)
    if bare in _MARKS:
        return said + (" after a space" if bare != part and bare not in '("-' + "--" else "")
    return said + ("" if bare != part else " with no space before it")


def in_plain_words(pattern: object, kind: object = "") -> Markup:
    pattern, kind = str(pattern), str(kind or "")
    grade, _, last = pattern.rpartition(" ")
    if kind in _PLACES:
        return _token(last) + " " + _PLACES[kind].get(grade.rstrip(":"), grade)
    if kind == "length between marks":
        return _token(last) + f" after about {grade.partition('+')[0]} words without punctuation"
    if kind == "one mark and the next":
        return _token(last) + " where the mark before it was " + _token(grade)
    if kind == "kind of word":
        return escape("a word of {2} that is {0} in the language".format(*pattern.partition(", ")))
    if kind == "shape of a word":
        shapes = {"xx": "a content word in lower case", "Xxx": "a capitalised content word", "00": "a number"}
        return escape(shapes.get(pattern) or _CASES.get(pattern) or f"a word shaped like “{pattern}”")
    if kind == "capitals, marks and spaces":
        return Markup(", then ").join(map(_as_written, pattern.split(" ")))
    said = _in_order(list(map(_token, pattern.split(" "))))
    role = _TAGS.get(kind.removeprefix("word, as <").removesuffix(">")) if pattern.isalpha() else None
    return said + f" as {role}" if role else said


def as_text(words: Markup) -> str:
    """Where there are no italics, quotation marks set the words themselves apart."""
    return Markup(re.sub("<i>(.*?)</i>", r"“\1”", words)).unescape()
