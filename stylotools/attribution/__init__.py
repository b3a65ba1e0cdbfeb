"""Naming the author of a text with a trained model."""
