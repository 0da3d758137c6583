"""Reading data sets: one file for each format, and `loading` to choose among them."""
