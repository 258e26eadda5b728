"""Carrying out jobs, exports and background work in worker processes."""
