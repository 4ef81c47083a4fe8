"""Training and measuring the reader of pictures."""
