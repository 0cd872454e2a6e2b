"""`twinpage sync`: translate what the base lacks, and offer it on one standing branch."""
