"""A local surrogate, in the manner of LIME."""
