"""Parsers of what people type: commands, votes, forms and answers. They do no I/O."""
