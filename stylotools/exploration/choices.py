"""The choices and limits of these commands. Nothing heavy is imported, so that flags and help can be built on them."""

DISTANCES = ("style", "burrows", "cosine", "eder")
LINKAGES = ("ward", "average", "complete")
MEASURES = ("zeta", "log-likelihood")
PATTERNS = ("words", "grammar")

MOST_CLUSTERED, MOST_LINKED, MOST_TREES = 3000, 8000, 100
