"""A tree of texts, in the form that placements carry it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

Branch = TypeVar("Branch")


@dataclass(frozen=True)
class Tree:
    """The leaves in `order`. Between each and the next are the height and the support of the branch that joins them."""

    order: list[int]
    heights: list[float]
    support: list[float] | None = None

    def folded(self, leaf: Callable[[int], Branch], join: Callable[[list[Branch], int], Branch]) -> Branch:
        """Built from the leaves up. `leaf` takes a position, and `join` its branches and a gap between two of them."""
        waiting: list[tuple[int, list[Branch]]] = []
        last = leaf(0)
        for gap, height in enumerate([*self.heights, float("inf")]):
            while waiting and self.heights[waiting[-1][0]] < height:
                earlier, branches = waiting.pop()
                last = join([*branches, last], earlier)
            if gap < len(self.heights):
                if not waiting or self.heights[waiting[-1][0]] > height:
                    waiting.append((gap, []))
                waiting[-1][1].append(last)
                last = leaf(gap + 1)
        return last

    def newick(self, names: Sequence[str]) -> str:
        """Every name is quoted. A consensus tree has each branch's support as its label."""

        def leaf(position: int) -> tuple[str, float]:
            return "'" + " ".join(names[self.order[position]].split()).replace("'", "''") + "'", 0.0

        def join(branches: list[tuple[str, float]], gap: int) -> tuple[str, float]:
            inner = ",".join(f"{text}:{self.heights[gap] - height:.6f}" for text, height in branches)
            return f"({inner}){f'{self.support[gap]:g}' if self.support else ''}", self.heights[gap]

        return self.folded(leaf, join)[0] + ";\n"
