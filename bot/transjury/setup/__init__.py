"""Setting up a benchmark repository (`init`), keeping its files current, and checking it."""
