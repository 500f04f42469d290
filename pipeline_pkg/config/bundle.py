"""Where the workflow's files are."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the workflow inside the package; a checkout has it beside the package.
WORKFLOW_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
DEFAULTS = [WORKFLOW_ROOT / "config.yaml", WORKFLOW_ROOT / "workflow" / "downloads.yaml"]
PRESETS = {path.stem: path for path in sorted(WORKFLOW_ROOT.glob("workflow/presets/*.yaml"))}
