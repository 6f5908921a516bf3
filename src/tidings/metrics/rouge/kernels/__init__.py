"""The inner loops, in Numba. Imported only to be compiled: see `tidings.metrics.rouge.machine_code`."""
