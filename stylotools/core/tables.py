"""A line in a table of extensions. Tables import nothing heavy, so that flags and help can be built from them."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Generic, TypeVar, cast

Implementation = TypeVar("Implementation")


@dataclass(frozen=True)
class Extension(Generic[Implementation]):
    """`target` is 'module:name', and is imported only when it is used. `summary` goes into help and manuals."""

    target: str
    summary: str

    def load(self) -> Implementation:
        return cast(Implementation, resolve_name(self.target))
