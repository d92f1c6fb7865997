"""Scores against labelled records."""
