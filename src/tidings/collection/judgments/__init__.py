"""People's judgments on a collection: the store, the files, and what they come to."""
