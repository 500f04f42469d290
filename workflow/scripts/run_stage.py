"""Run a stage in any environment, whether or not groundgram is installed in it."""

import sys

# Appended, so that a conda environment's own packages win over their twins beside groundgram.
sys.path.append(sys.argv[1])

from pipeline_pkg.cli.workflow.job import main
from pipeline_pkg.core.startup import own_process

own_process()
raise SystemExit(main(*sys.argv[2:]))
