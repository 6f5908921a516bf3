"""Text, Markdown, CSV, LaTeX and HTML renderers."""
