"""Bringing in data that was made elsewhere. An importer reads all its input before it writes."""
