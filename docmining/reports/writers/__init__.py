"""A module for each file format, and the styles of Word and Excel. suffixes.py chooses among them."""
