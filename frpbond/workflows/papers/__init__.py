"""The five papers' procedures, a module for each, to run on any tests. See docs/papers.md."""
