"""The annotation app, in which people judge the redundancy and coverage of a gold summary."""
