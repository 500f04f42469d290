"""The systems that the L-PCFG is compared with. Each module's `Model` is a `model.kind`."""
