"""The spaCy components. spaCy imports these for every pipeline, so they stay light."""
