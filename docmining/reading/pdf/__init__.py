"""PDF files: their typed text in reading order, and which pages are scans."""
