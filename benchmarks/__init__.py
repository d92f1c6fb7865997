"""Measurements of speed and quality, each beside a peer or a target."""
