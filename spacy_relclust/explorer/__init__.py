"""The web page over a run, served or as one file."""
