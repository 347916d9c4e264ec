"""Pictures, for the terminal and for pages."""
