"""Normalising, tokenising, tagging, eliding and chunking."""
