"""The user's corrections, each as one transaction and one entry in the history, and undoing them."""
