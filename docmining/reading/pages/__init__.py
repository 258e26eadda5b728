"""Web pages, saved or downloaded: an article, or the headlines that a section page lists."""
