"""Times fracas beside its peers. Run `python -m benchmarks`."""
