"""Timings of Mldatagen beside its peers. `python -m benchmarks --help` lists them."""
