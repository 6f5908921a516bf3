"""Private details, and how they are kept out of what is forwarded."""
