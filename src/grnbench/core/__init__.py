"""The data types that pass between stages, and the few helpers that all stages share."""
