"""One renderer of a `Report` for each format."""
