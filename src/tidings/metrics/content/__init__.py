"""`content`: how much of what the references say a summary says too."""
