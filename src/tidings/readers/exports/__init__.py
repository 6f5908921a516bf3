"""One file for each tool or platform whose exports are recognised."""
