"""The demo's sounds, synthesised from how each is made, and written as ordinary sound files and waves."""
