"""Defaults for learning and packaging. Apart, so `relclust --help` need not import spaCy."""

#: A match that is right about this often is worth having, by F0.5.
PRECISION = 0.65
MAX_RULES = 30
PACKAGE_NAME = "relations"
PACKAGE_VERSION = "0.1.0"
