"""The `mldatagen` command: one file for each subcommand."""
