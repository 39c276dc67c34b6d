"""Reading books that have no fixed layout: EPUB, Word, slides, web pages, Markdown and plain text."""
