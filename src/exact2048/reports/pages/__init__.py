"""Reports as one self-contained page: no script, and nothing fetched from elsewhere."""
