"""What follows from each paper's printed numbers alone. Each module has `check(ledger)`."""
