"""`transjury check`: which files to check, their findings, the baseline, and the report."""
