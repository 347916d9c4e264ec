"""The step graph, options, errors and files: what all else is built on."""
