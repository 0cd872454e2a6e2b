"""What a dialect is made of. The dialects themselves are in `../dialects/`."""
