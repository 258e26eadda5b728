"""Comments as sets of clauses: which topics they raise, and which of those they blame."""
