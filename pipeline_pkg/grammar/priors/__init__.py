"""Priors: named terms that add to the scores of roots, spans, arcs and dependents."""
