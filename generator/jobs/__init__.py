"""The life of a job, whatever its kind: submitted, claimed, run, and recovered after a fault."""
