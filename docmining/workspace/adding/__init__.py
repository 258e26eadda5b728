"""How documents come in: uploads, tables, sites and scans are read, stored and then grouped."""
