"""Calculations that lessons show, and that explain no model."""
