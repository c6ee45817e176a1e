"""Speed measurements beside the peers. Run them all with `python -m benchmarks CONTENT_FOLDER`."""
