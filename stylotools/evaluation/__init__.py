"""Metrics and their intervals. A figure that is undefined is None, never zero."""
