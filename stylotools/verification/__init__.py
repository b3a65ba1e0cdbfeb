"""Deciding whether two texts have one author."""
