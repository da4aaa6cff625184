"""Benchmark runs: from the words of a command to stored outputs and a report."""
