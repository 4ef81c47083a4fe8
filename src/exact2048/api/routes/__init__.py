"""One module for each topic. Each has `ROUTES`, and may have `PAGE`: values for the page's templates, by name."""
