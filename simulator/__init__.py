"""Everything that happens on the railway, behind four doors: apply, update, snapshot and query."""
