"""Tables for reading, figures, and the page that holds them."""
