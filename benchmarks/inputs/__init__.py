"""The data that benchmarks and tests run on."""
