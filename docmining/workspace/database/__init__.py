"""How a collection is stored: its SQLite databases, its files, its jobs and its Result. schema.sql has the tables."""
