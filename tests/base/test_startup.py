import subprocess
import sys

PROGRAM = """
import sys, pyarrow
from pipeline_pkg.base.startup import spare_pandas
spare_pandas()
table = pyarrow.table({"a": [1, 2]})
print(table["a"].to_numpy().sum(), "pandas" in sys.modules, table.to_pandas().a.sum())
"""


def test_arrow_imports_pandas_only_for_a_data_frame():
    assert subprocess.check_output([sys.executable, "-c", PROGRAM], text=True) == "3 False 3\n"
