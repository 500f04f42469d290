from pathlib import Path

import pytest
from hypothesis import settings

from pipeline_pkg.cli.main import main
from tests.running import SMALL_RUN, run_command

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=12, database=None)
settings.load_profile("quick")

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture
def shared():
    if not SHARED.is_dir():
        pytest.skip("the public data is not beside the checkout")
    return SHARED


@pytest.fixture
def write(tmp_path):
    def write_file(name, text):
        path = tmp_path / name
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write_file


@pytest.fixture(scope="session")
def demo_run(tmp_path_factory):
    """The demo, built once by the real command, at a small budget and in an awkward folder."""
    out = tmp_path_factory.mktemp("runs") / "a user's {demo} run"
    result = run_command("run", "--out", out, *SMALL_RUN)
    assert result.returncode == 0, result.stderr
    return out


@pytest.fixture
def command(capsys):
    """Run a subcommand in this process, for its exit status, output and errors."""

    def call(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return call
