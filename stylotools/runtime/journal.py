"""What a run has finished, kept beside its output so that --resume need not do it again."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import orjson

from stylotools.core.errors import RecordError, StyloError
from stylotools.core.records import Record, encode
from stylotools.runtime.items import Item

_TABLES = """
    PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
    BEGIN EXCLUSIVE;
    CREATE TABLE IF NOT EXISTS run (settings TEXT);
    CREATE TABLE IF NOT EXISTS done (key BLOB PRIMARY KEY, result BLOB);
    CREATE TABLE IF NOT EXISTS used (key BLOB PRIMARY KEY);
    DELETE FROM used;
    COMMIT;
"""


@dataclass(frozen=True)
class Resumption:
    """A result depends on its record, on `settings`, and on what `context` digests for that record."""

    settings: Record
    resume: bool = False
    context: Callable[[Record], bytes] | None = None


class Journal:
    def __init__(self, database: sqlite3.Connection, context: Callable[[Record], bytes] | None) -> None:
        self._database, self._context = database, context

    def looked_up(self, item: Item) -> Item:
        try:
            record = item.record()
            content = encode(record)[:-1] + (self._context(record) if self._context else b"")
        except (RecordError, orjson.JSONEncodeError):
            return item
        key = hashlib.sha256(content).digest()
        self._database.execute("INSERT OR IGNORE INTO used VALUES (?)", [key])
        found = self._database.execute("SELECT result FROM done WHERE key = ?", [key]).fetchone()
        return replace(item, content={}, done=found[0]) if found else replace(item, key=key)

    def add(self, results: Iterable[tuple[bytes | None, bytes]]) -> None:
        self._database.executemany("INSERT OR IGNORE INTO done VALUES (?, ?)", (each for each in results if each[0]))
        self._database.commit()


@contextmanager
def journal_for(output: str, resumption: Resumption) -> Iterator[Journal]:
    """It outlasts an interruption, and with `resume` a finished run too. Its lock keeps a second run away."""
    target = Path(output).resolve()
    path = target.with_name(f".{target.name[:200]}.resume")
    finished = False
    try:
        _create_like(path, target)
        with closing(sqlite3.connect(path, timeout=0)) as database:
            database.executescript(_TABLES)
            _begin(database, output, resumption)
            try:
                yield Journal(database, resumption.context)
                database.execute("DELETE FROM done WHERE key NOT IN (SELECT key FROM used)")
                database.commit()
                finished = True
            finally:
                if (finished and not resumption.resume) or not database.execute("SELECT 1 FROM done").fetchone():
                    path.unlink(missing_ok=True)
                    path.with_name(path.name + "-wal").unlink(missing_ok=True)
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise StyloError(f"another run is writing {output}", "wait for it, or name another file") from None
        raise StyloError(f"{path}: {error}", "free some space, or delete this file if it is damaged") from None


def _create_like(path: Path, output: Path) -> None:
    """It holds what the output does, so it is no easier to read. SQLite gives its log the same mode."""
    if output.exists():
        mode = output.stat().st_mode & 0o666 | 0o600
        path.touch(mode)
        if path.stat().st_mode & 0o777 != mode:
            path.chmod(mode)


def _begin(database: sqlite3.Connection, output: str, resumption: Resumption) -> None:
    settings = orjson.dumps(resumption.settings)
    earlier = database.execute("SELECT settings FROM run").fetchone()
    if earlier and resumption.resume:
        then, now = orjson.loads(earlier[0]), orjson.loads(settings)
        if changed := [name for name in then | now if then.get(name) != now.get(name)]:
            raise StyloError(
                f"{output} was made with another {changed[0]} ({then.get(changed[0])}, now {now.get(changed[0])})",
                "run without --resume to start afresh",
            )
    else:
        database.executescript("BEGIN; DELETE FROM run; DELETE FROM done;")
        database.execute("INSERT INTO run VALUES (?)", [settings])
        database.commit()
