"""Small pieces of Markdown that the reader and the writer share: ids, HTML, lines, tables, addresses."""
