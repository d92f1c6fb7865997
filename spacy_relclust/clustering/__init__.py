"""Groups of relations that are worded alike."""
