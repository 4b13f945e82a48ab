"""`python -m photosum_desktop`, and the entry point of the bundle."""

from photosum_desktop.cli import main

main()
