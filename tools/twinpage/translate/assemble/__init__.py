"""Write the page from the answers and the old translation."""
