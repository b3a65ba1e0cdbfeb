"""Other people's names for our fields."""

import re
from dataclasses import dataclass

from stylotools.core.records import MAIN_FIELDS, Record

_LABELS = ("id", "author", "work", "claimed_author")
_TRUTHS = dict.fromkeys(["true", "yes", "y", "1"], True) | dict.fromkeys(["false", "no", "n", "0"], False)
FILE_COLUMNS = ("id", "file", "filename", "file_name", "path")


def column_name(heading: str) -> str:
    return re.sub(r"[\s_-]+", "_", heading.strip().casefold())


@dataclass(frozen=True)
class Fields:
    """What the input calls each field. `lists_files` marks a table about texts, which holds none."""

    text: str = "text"
    id: str = "id"
    author: str = "author"
    lists_files: bool = False

    @property
    def needed(self) -> tuple[str, ...]:
        """A table must have one of these columns."""
        if self.lists_files:
            return FILE_COLUMNS if self.id == "id" else (column_name(self.id),)
        return (column_name(self.text),)

    @property
    def labels(self) -> tuple[str, ...]:
        return *_LABELS, column_name(self.id), column_name(self.author)

    @property
    def named(self) -> dict[str, str]:
        """Those that the user named, by their flags."""
        return {f"--{ours}-field": theirs for ours in ("id", "author") if (theirs := getattr(self, ours)) != ours}

    def of_row(self, cells: dict[str, str]) -> Record:
        given = self.labels
        record: Record = {}
        for heading, cell in cells.items():
            name = column_name(heading)
            if name == "same" and self.lists_files:
                record[name] = _TRUTHS.get(cell.strip().lower(), cell)
            else:
                record[name if name in (*_LABELS, "text") else heading] = cell.strip() if name in given else cell
        return record

    def renamed(self, record: Record) -> Record:
        """A field that is displaced is kept, as original_NAME."""
        renames: dict[str, str] = {}
        for ours, theirs in zip(MAIN_FIELDS, (self.text, self.id, self.author), strict=True):
            if ours != theirs:
                renames.setdefault(ours, f"original_{ours}")
                if found := next((name for name in record if column_name(name) == column_name(theirs)), None):
                    renames[found] = ours
                else:
                    del renames[ours]
        return {renames.get(name, name): value for name, value in record.items()}
