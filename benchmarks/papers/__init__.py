"""The five papers' published tables beside our values. Run `python -m benchmarks.papers --help`."""
