"""The benchmarks that are written in Python. Each runs as `python3 -m benches.NAME`."""
