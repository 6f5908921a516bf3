"""ROUGE (Lin 2004): compiled kernels, and the Python that feeds them."""
