"""What the methods' library checks share."""
