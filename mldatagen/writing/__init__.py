"""Writing a data set as a zip: one file for each format, then the log and the manifest."""
