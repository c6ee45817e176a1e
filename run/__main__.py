"""`python -m run`, which is `footplate-run`."""

from run.main import main

main()
