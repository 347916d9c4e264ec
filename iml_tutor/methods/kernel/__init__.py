"""Kernel SHAP."""
