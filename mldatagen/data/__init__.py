"""Data sets in memory, wherever they came from: their arrays, statistics and stratification."""
