"""`footplate-run`. The larger commands have a package each, whose `command.py` holds the options and imports little.

What they share is here: where a run starts (`start`), saves, reports, pictures, tables, and how a command ends.
"""
