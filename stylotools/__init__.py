"""Authorship attribution and verification over streams of JSON records."""

__version__ = "0.1.0"
