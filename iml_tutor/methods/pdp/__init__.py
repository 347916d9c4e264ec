"""Partial dependence and ICE curves."""
