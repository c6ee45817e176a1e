"""`python -m menu`."""

from menu.main import main

main()
