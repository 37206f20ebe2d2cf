"""`python -m lattiq` is the command."""

from .command import main

main()
