"""The experiments of Bruno et al. (2018)."""
