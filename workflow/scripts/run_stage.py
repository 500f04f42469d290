"""Run a stage in any environment, whether or not groundgram is installed in it."""

import sys
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import module_from_spec

# The folder may be the host's site-packages, of which a conda environment must see nothing else.
spec = PathFinder.find_spec("pipeline_pkg", [sys.argv[1]])
sys.modules[spec.name] = module_from_spec(spec)
spec.loader.exec_module(sys.modules[spec.name])

import_module("pipeline_pkg.base.startup").set_up_process()
import_module("pipeline_pkg.runner.launching").launch(*sys.argv[2:])
