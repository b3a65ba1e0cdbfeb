"""The pieces of evidence."""
