"""Which translation belongs to which source block, today and when it was accepted."""
