"""Tries the limits that need large files."""
