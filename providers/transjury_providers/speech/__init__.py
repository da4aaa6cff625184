"""Protocols that translate speech. Each imports its SDK, so `protocols` loads only one of them."""
