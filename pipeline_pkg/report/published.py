"""The figures that the two papers print."""

# Su et al. (2021), Table 2, by the experiment that rebuilds each row:
# its name there, corpus F1, sentence F1, DAS and UAS
TABLE_2: dict[str, tuple[str, float | None, float | None, float | None, float | None]] = {
    "lpcfg_small": ("Neural L-PCFG, PT 10, NT 15", 53.04, 53.21, 16.55, 47.41),
    "coupling_small": ("Coupling, PT 10, NT 15", 54.84, 55.01, 26.22, 53.23),
    "lpcfg_medium": ("Neural L-PCFG, PT 20, NT 15", 56.63, 56.46, 13.76, 42.08),
    "coupling": ("Coupling, PT 20, NT 15", 58.52, 58.6, 18.27, 45.79),
    "combined_root": ("Combined, root, PT 20, NT 15", 51.01, 50.91, 17.94, 46.15),
    "combined_non_root": ("Combined, non-root, PT 20, NT 15", 68.73, 69.23, 18.22, 47.12),
    "lpcfg_large": ("Neural L-PCFG, PT 25, NT 20", 58.02, 58.63, 15.63, 42.33),
    "concrete_large": ("Concrete L-PCFG, PT 25, NT 20", 54.81, 55.21, 31.42, 52.23),
    "dmv": ("DMV", None, None, 18.79, 42.47),
    "vgnsl": ("VG-NSL + HI + fastText + IN", 54.4, None, None, None),
    "kojima": ("1, s_MHI, c_MX - IN", 57.5, None, None, None),
    "vcpcfg": ("VC-PCFG, PT 60, NT 30", 59.3, 59.4, None, None),
}

# Bruno et al. (2018), Experiment 1: KL divergence and earth mover's distance
RECOVERY = {"prior": (4.02, 184.74), "learnt": (0.62, 45.2)}
# Experiment 3: precision and recall on train, and then on test
DEPENDENCIES = {
    "dp_learnt": (35.53, 35.60, 35.58, 35.38),
    "np_learnt": (42.21, 42.28, 41.01, 41.01),
    "dp_uniform": (28.62, 28.69, 27.33, 27.33),
    "np_uniform": (34.94, 35.01, 34.37, 34.37),
    "dp_best": (47.35, 47.38, 50.58, 50.57),
    "np_best": (56.11, 56.16, 56.92, 56.89),
}
