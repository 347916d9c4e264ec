"""One folder a method, and the registry that lists them."""
