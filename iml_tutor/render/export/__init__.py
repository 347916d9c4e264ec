"""Blocks and results as HTML, SVG, Markdown and JSON."""
