"""`support`: whether the sources say what a summary says."""
