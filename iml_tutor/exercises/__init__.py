"""Problem files, the form, and practice problems, for every method in the registry."""
