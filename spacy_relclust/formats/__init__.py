"""Files in and out, all through the record."""
