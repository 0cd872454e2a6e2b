"""Small pieces of Markdown that both the reader and the writer handle: ids, HTML, lines, tables, addresses."""
