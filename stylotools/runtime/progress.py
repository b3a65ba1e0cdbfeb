"""How training tells its caller what is happening. By default it says nothing."""

import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeVar

Step = TypeVar("Step")


@dataclass(frozen=True)
class Progress:
    """`status` takes passing news, shown if `verbose`; `warn` takes what must not be missed."""

    bars: bool = False
    verbose: bool = False
    warn: Callable[[str], None] = lambda _: None

    def over(self, steps: Iterable[Step], doing: str, unit: str) -> Iterable[Step]:
        from tqdm import tqdm

        return tqdm(steps, desc=doing, unit=f" {unit}", leave=False) if self.bars else steps

    def status(self, message: str) -> None:
        from tqdm import tqdm

        if self.verbose:
            tqdm.write(message, file=sys.stderr)
