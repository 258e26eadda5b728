"""The spreadsheet formats, one a module. Each gives the same sparse grid of cells."""
