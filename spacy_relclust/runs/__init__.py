"""Discovery over a corpus, and the folder that holds its results."""
