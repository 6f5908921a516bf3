"""`tidings.compare`: methods and other systems' summaries, judged on a collection."""
