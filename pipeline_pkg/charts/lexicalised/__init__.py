"""The chart of the L-PCFG. docs/architecture.md has its equations and an example."""
