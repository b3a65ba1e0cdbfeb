"""Operands to records."""
