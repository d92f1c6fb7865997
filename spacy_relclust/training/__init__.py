"""Training the tagger from labelled records."""
