"""Reading typed numbers, tables and trees, and marking answers, for any method."""
