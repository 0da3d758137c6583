"""One form for each kind of job."""
