"""Results for people to read: tables, LaTeX, equivalent commands and the papers' experiments."""
