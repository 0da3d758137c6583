"""The queue: how a job of any kind is submitted, claimed, run, and recovered after a fault."""
