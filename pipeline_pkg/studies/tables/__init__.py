"""The docs' tables of accuracy, each laid out from some studies' figures."""
