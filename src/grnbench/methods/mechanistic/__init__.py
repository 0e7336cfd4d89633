"""Methods that fit a rate law."""
