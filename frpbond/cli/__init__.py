"""The `frpbond` command: argument parsing and printing, one module per subcommand."""
