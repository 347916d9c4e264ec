"""Plain facts about a table."""
