"""The lab, without its screen."""
