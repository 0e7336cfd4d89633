"""Rankings that never look at a pair. A method that cannot beat them has found nothing."""
