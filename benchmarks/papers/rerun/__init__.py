"""Each paper's procedures on substitute tests, with its figures. Each module has `run(ledger, folder, quick)`."""
