"""A model of priority that `tidings train` fits to a user's own labels, for `brief(model=FILE)`."""
