"""Random signed networks, in their textbook forms and as Mendes built them."""
