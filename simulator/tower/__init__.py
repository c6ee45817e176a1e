"""The signaller's side of the railway: areas, the interlocking, and the record of how the trains ran."""
