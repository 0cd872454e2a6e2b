"""Run the rules on pairs, and turn what they say into findings."""
