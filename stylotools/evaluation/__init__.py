"""Metrics and data splits."""
