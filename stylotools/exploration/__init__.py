"""Looking at texts that need have no labels: trees, contrasts, changes of hand, and links."""
