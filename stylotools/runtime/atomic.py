"""Files and folders that appear whole or not at all."""

import fcntl
import glob
import gzip
import os
import secrets
import shutil
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO, cast

from stylotools.core.errors import StyloError

_AT_FDCWD, _RENAME_EXCHANGE = -100, 2


def _beside(target: Path) -> Path:
    return target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.tmp")


@contextmanager
def _opened(path: Path) -> Iterator[int]:
    descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _sync_folder(folder: Path) -> None:
    """A rename survives a power cut only once its folder is on the disk. Not every file system can be asked."""
    with suppress(OSError), _opened(folder) as descriptor:
        os.fsync(descriptor)


def _remove_abandoned_drafts(target: Path) -> None:
    """A draft that has no lock is from a run that was killed."""
    for draft in target.parent.glob(f".{glob.escape(target.name[:100])}.{'[0-9a-f]' * 8}.tmp"):
        with suppress(OSError), _opened(draft) as descriptor:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            _remove(draft)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def _draft(target: Path, create: Callable[[Path], None]) -> Iterator[Path]:
    """A new file or folder beside the target, locked until it is moved or removed."""
    _remove_abandoned_drafts(target)
    while True:
        draft = _beside(target)
        try:
            create(draft)
            with _opened(draft) as descriptor:
                with suppress(OSError):
                    fcntl.flock(descriptor, fcntl.LOCK_EX)
                if draft.exists():  # or another run took it for abandoned before it was locked
                    yield draft
                    return
        finally:
            _remove(draft)


def _exchanged(one: Path, other: Path) -> bool:
    """Swap two folders in one step, where the system can."""
    import ctypes

    swap = getattr(ctypes.CDLL(None), "renameat2", None)
    return bool(swap and swap(_AT_FDCWD, bytes(one), _AT_FDCWD, bytes(other), _RENAME_EXCHANGE) == 0)


def is_file_target(path: str | None) -> bool:
    """Whether output to `path` makes or replaces a regular file."""
    return bool(
        path and path not in ("-", "/dev/stdout", "/dev/stderr") and (Path(path).is_file() or not Path(path).exists())
    )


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
    elif not is_file_target(path):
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
    with _draft(target, partial(Path.touch, exist_ok=False)) as draft, draft.open("wb") as file:
        if target.exists():
            shutil.copymode(target, draft)
        yield file
        file.flush()
        os.fsync(file.fileno())
        draft.replace(target)
    _sync_folder(target.parent)


def write_folder(path: str, contents: Mapping[str, bytes]) -> None:
    """Make `path` a folder of exactly these files, replacing any folder there."""
    target = Path(path).resolve()
    previous = _beside(target).with_suffix(".old")
    with _draft(target, Path.mkdir) as draft:
        for name, data in contents.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            with _replacing(draft / name) as file:
                file.write(data)
        if target.exists():
            shutil.copymode(target, draft)
        try:
            if not _exchanged(draft, target):
                if target.exists():
                    target.rename(previous)
                draft.rename(target)
            _sync_folder(target.parent)
        finally:
            if previous.exists() and not target.exists():
                previous.rename(target)
            _remove(previous)
