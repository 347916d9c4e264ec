"""Text, tables and pictures, for any method."""
