"""`python -m transjury`."""

from transjury.cli import main

main()
