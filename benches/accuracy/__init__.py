"""Holds navigation against each language's own tooling."""
