"""Measures Fathom on several trees at once."""
