"""Regression suites in Sokuji's format, and the LLM judge that scores them."""
