"""One file a tool, each with its schema, its call and its messages; and the Toolbox that holds them."""
