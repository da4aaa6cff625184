"""The automatic scores of a translation."""
