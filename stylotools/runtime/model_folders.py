"""Writing a model where it replaces nothing of the user's."""

from pathlib import Path

from stylotools.core.errors import StyloError
from stylotools.core.models import MANIFEST, Model, read_manifest
from stylotools.runtime import atomic


def save(model: Model, folder: str) -> None:
    check_replaceable(folder)
    atomic.write_folder(folder, model.contents())


def check_replaceable(folder: str) -> None:
    """Refuse a destination unless it is new, empty, or holds a model and nothing else."""
    atomic.check_writable(folder)
    path = Path(folder)
    if not path.exists() or (path.is_dir() and not any(path.iterdir())):
        return
    remedy = "name a new folder, an empty one or an earlier model"
    try:
        own = {MANIFEST, *read_manifest(path).get("files", ())}
    except StyloError:
        raise StyloError(f"{folder} exists and is not a model", remedy) from None
    found = (file.relative_to(path).as_posix() for file in sorted(path.rglob("*")) if not file.is_dir())
    if stray := next((name for name in found if name not in own and Path(name).name != ".DS_Store"), None):
        raise StyloError(f"{folder} holds {stray}, which is not part of the model", remedy)
