"""The work packet: a JSON file that carries segments to a translator and brings the answers back."""
