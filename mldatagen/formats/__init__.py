"""The files that we write and read."""
