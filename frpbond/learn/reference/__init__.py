"""The algorithms in their plain textbook forms, one module to a method.

They are written to be read beside the book, and are slow. The audit fits
each to the same data as the estimator of the package, and compares the two.
No estimator calls them.
"""
