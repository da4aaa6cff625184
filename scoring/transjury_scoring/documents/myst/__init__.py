"""Reading MyST Markdown into blocks."""
