"""Many data sets in one request: lists of values × repetitions."""
