"""Frozen records and the parsers of what people type. No I/O."""
