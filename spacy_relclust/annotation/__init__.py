"""From records to Docs with candidates."""
