"""Files and folders that appear whole or not at all."""

import gzip
import os
import secrets
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from stylotools.errors import StyloError


def _beside(target: Path) -> Path:
    return target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.tmp")


def check_writable(path: str) -> None:
    folder = Path(path).resolve().parent
    if not folder.is_dir():
        raise StyloError(f"{path}: the folder {folder} does not exist", "create it first")
    if not os.access(folder, os.W_OK):
        raise StyloError(f"{path}: no permission to write in {folder}")


@contextmanager
def output(path: str | None) -> Iterator[BinaryIO]:
    """Standard output, or a file that replaces `path` only if the block succeeds."""
    if path is None or path in ("-", "/dev/stdout"):
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif Path(path).is_dir():
        raise StyloError(f"{path} is a folder", "name a file to write")
    elif path == "/dev/stderr" or (Path(path).exists() and not Path(path).is_file()):
        with Path(path).open("ab") as device:  # a device or pipe must not be replaced
            yield device
    else:
        check_writable(path)
        with _replacing(Path(path).resolve()) as file:
            if path.lower().endswith(".gz"):
                with gzip.GzipFile("", "wb", 6, file, mtime=0) as packed:
                    yield cast(BinaryIO, packed)
            else:
                yield file


@contextmanager
def _replacing(target: Path) -> Iterator[BinaryIO]:
    draft = _beside(target)
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def write_folder(path: str, contents: Mapping[str, bytes]) -> None:
    """Make `path` a folder of exactly these files, replacing any folder there."""
    target = Path(path).resolve()
    draft, previous = _beside(target), _beside(target)
    try:
        for name, data in contents.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            with _replacing(draft / name) as file:
                file.write(data)
        if target.exists():
            shutil.copymode(target, draft)
            target.rename(previous)
        draft.rename(target)
    finally:
        if previous.exists() and not target.exists():
            previous.rename(target)
        shutil.rmtree(draft, ignore_errors=True)
        shutil.rmtree(previous, ignore_errors=True)
