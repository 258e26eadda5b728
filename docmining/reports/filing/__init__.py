"""Sorted copies of the originals, in folders or a zip, and the ledger of what has been filed."""
