"""Setting up a benchmark repository (`init`) and checking it (`doctor`)."""
