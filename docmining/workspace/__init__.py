"""Collections as users keep and correct them, one folder and SQLite database each. All of the product's SQL is here."""
