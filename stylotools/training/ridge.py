"""Class-balanced ridge regression in its dual form, so that one Gram matrix serves every fold."""

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse

Matrix = NDArray[np.float32]
Numbers = NDArray[np.intp]

_MOST_ROWS = 8000
_COLUMNS_AT_ONCE = 4000


def gram_matrix(rows: sparse.csr_array) -> Matrix:
    """Frequent n-grams fill their columns, so dense products of a few columns at a time beat a sparse one."""
    by_column = rows.tocsc()
    gram = np.zeros((rows.shape[0], rows.shape[0]), np.float32)
    for start in range(0, rows.shape[1], _COLUMNS_AT_ONCE):
        dense = by_column[:, start : start + _COLUMNS_AT_ONCE].toarray()
        gram += dense @ dense.T
    return gram


def _pooled(rows: sparse.csr_array, labels: Numbers, folds: Numbers) -> tuple[sparse.csr_array, Numbers, Numbers]:
    """Neighbours with one author and fold are averaged in a large corpus, which bounds the Gram matrix."""
    together = -(-len(labels) // _MOST_ROWS)
    if together == 1:
        return rows, labels, folds
    order = np.lexsort((folds, labels))
    keys = np.stack([labels[order], folds[order], np.arange(len(order)) // together])
    groups, which, sizes = np.unique(keys, axis=1, return_inverse=True, return_counts=True)
    means = sparse.csr_array(((1 / sizes[which]).astype(np.float32), (which, order)))
    return means @ rows, groups[0], groups[1]


class Ridge:
    def __init__(self, rows: sparse.csr_array, labels: Numbers, folds: Numbers, penalty: float, levelling: float):
        self._rows, self._labels, self._folds = _pooled(rows, labels, folds)
        self._gram = gram_matrix(self._rows)
        self._penalty, self._levelling = penalty, levelling

    def weights(self, without_fold: int | None = None) -> tuple[Matrix, Matrix]:
        """A column of weights for each author, and the average author's row, on which they all score zero."""
        kept = np.flatnonzero(self._folds != without_fold)
        labels, rows = self._labels[kept], self._rows[kept]
        shares = 1 / np.bincount(labels)[labels]
        shares = (shares / shares.sum()).astype(np.float32)
        # Projecting the mean out, where an intercept would subtract it, stays right for texts of any length.
        gram = self._gram[np.ix_(kept, kept)]
        along_mean = gram @ shares
        mean_square = along_mean @ shares
        gram -= np.outer(along_mean, along_mean / mean_square)
        ridge = self._penalty * max(gram.diagonal().mean(), 1e-3) / (shares * len(shares))
        gram[np.diag_indices_from(gram)] += ridge
        targets = (labels[:, None] == np.arange(self._labels.max() + 1)).astype(np.float32)
        duals = linalg.cho_solve(linalg.cho_factor(gram.T, overwrite_a=True), targets - shares @ targets)
        weights = rows.T @ (duals - np.outer(shares, along_mean @ duals / mean_square))
        # An author with little text gets short weights, and would lose every close call.
        lengths = np.linalg.norm(weights, axis=0) + 1e-12
        weights /= (lengths / lengths.mean()) ** self._levelling
        return weights, rows.T @ shares
