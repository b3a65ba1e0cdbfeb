"""The default method: ridge regression over n-grams of elided tokens and tags."""
