"""General tools that know nothing about data sets."""
