"""Readable patterns that label and direct relations."""
