"""Updates: what changed between two versions of a source, and whether a translation followed."""
