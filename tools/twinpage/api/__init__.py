"""One module a use case. The command line calls these, and `twinpage.__all__` exports some of them."""
