"""What a model of format 1 meant without saying so. Nothing here may ever change."""

from stylotools.core.records import Record

_STYLE_SPACE = {
    "power": 0.6,
    "blocks": {
        "tag": [["tag", 0]],
        "word with its tag": [["cased", 0], ["tag", 0]],
        "word pair": [["lower", 0], ["lower", 1]],
        "tag, then word": [["tag", 0], ["lower", 1]],
        "word, then tag": [["lower", 0], ["tag", 1]],
        "tag triple": [["tag", 0], ["tag", 1], ["tag", 2]],
        "letters": [["letter", 0], ["letter", 1], ["letter", 2], ["letter", 3]],
    },
}
_NGRAM = {"views": ["lower", "common", "commonest"], "count_power": 0.25, "count_cap": 4095}


def spelt_out(manifest: Record) -> Record:
    """The manifest with the settings that format 2 stores."""
    if manifest["kind"] == "verify":
        return manifest | {"spaces": {name: _STYLE_SPACE | own for name, own in manifest["spaces"].items()}}
    if manifest["kind"] != "attribute":
        return manifest
    implied = _NGRAM if manifest["settings"]["arch"] == "ngram" else {}
    new_works = manifest["quality"]["method"].startswith("whole works")
    quality = manifest["quality"] | {"new_works": new_works}
    return manifest | {"settings": implied | manifest["settings"], "quality": quality}
