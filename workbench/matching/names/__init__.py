"""Names as words, and how alike two names are."""
