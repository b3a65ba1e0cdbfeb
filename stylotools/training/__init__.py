"""Fitting and exporting models."""
