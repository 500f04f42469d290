import io
import logging
import re

from pipeline_pkg.runner.display import Display
from tests.running import run_command, wait_for


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_the_demo_ends_with_what_matters_in_few_lines(demo_run):
    said = (demo_run.parent / "console.txt").read_text()
    assert len(said.splitlines()) <= 40 and "jobs left" in said and "localrule" not in said
    assert re.search(r"uas \(undirected\)\n +groundgram +\d\d\.\d\d .*\n(.*\n)+ +next_word", said)
    assert "training for groundgram left out 2,400 past training.max_sentences" in said
    assert "Ratings cover 100.0% of the training words, and frames 8" in said
    assert str(demo_run / "models/groundgram/1") in said
    assert str(demo_run / "report/index.html") in said
    assert "localrule train" in (demo_run / "logs/snakemake.log").read_text()


def test_verbose_gives_snakemakes_output_and_keeps_it(tmp_path):
    result = run_command("run", "--out", tmp_path, "--verbose", "--", "data/demo/ratings.tsv")
    assert "localrule demo" in result.stderr
    assert "localrule demo" in (tmp_path / "logs/snakemake.log").read_text()


def test_an_error_of_snakemakes_own_is_shown(tmp_path):
    result = run_command("run", "--out", tmp_path, "--", "no-such-file")
    assert result.returncode and "No rule to produce no-such-file" in result.stderr


def test_a_terminal_gets_one_line_with_the_stage_and_its_progress(tmp_path):
    terminal, log = Terminal(), tmp_path / "logs/train/mine/1.log"
    display = Display(terminal, tmp_path)
    for event in (
        {"event": "run_info", "stats": {"total": 9}},
        {"event": "progress", "done": 2, "total": 9},
        {"event": "job_info", "jobid": 4, "log": ["logs/train/mine/1.log"]},
    ):
        display.handle(logging.makeLogRecord(event))
    wait_for(lambda: "7 of 9 jobs left. train mine/1" in terminal.getvalue(), "the stage")
    log.parent.mkdir(parents=True)
    log.write_text("2000-01-01 0:00 WARNING Mind.\n2000-01-01 0:00 INFO Progress: 5% of 20\n")
    wait_for(lambda: "train mine/1: 5% of 20" in terminal.getvalue(), "its progress")
    display.handle(logging.makeLogRecord({"event": "job_finished", "job_id": 4}))
    display.close()
    assert terminal.getvalue().count("\n") == terminal.getvalue().count("warning: Mind.") == 1
