"""The documented rules in plain Python, with which the random scenarios are compared."""
