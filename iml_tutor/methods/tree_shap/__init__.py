"""Tree SHAP: Shapley values in the tree-path game."""
