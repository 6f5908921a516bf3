"""`rouge155`: the flags, files, arithmetic and output of the ROUGE-1.5.5 script."""
