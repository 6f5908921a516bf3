"""Files, frames and strings to documents."""
