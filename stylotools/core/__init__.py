"""Typed records, errors and model folders."""
