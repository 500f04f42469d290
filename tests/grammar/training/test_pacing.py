from random import Random

import pytest

from pipeline_pkg.base.threads import Team
from pipeline_pkg.grammar.training.pacing import Pacer


def test_the_pacer_follows_a_machine_that_gets_busy_and_idle_again():
    pacer, random = Pacer(4), Random(1)
    for cost, best in [(0.6, 4), (3.0, 1), (0.6, 4)]:
        used = []
        for _ in range(400):
            used.append(pacer.threads())
            length = random.randint(8, 14)
            seconds = length**3 * random.uniform(0.9, 1.1) * (cost if used[-1] > 1 else 1)
            pacer.record(length, seconds)
        assert used[200:].count(best) > 170


def test_a_team_does_each_job_once_and_passes_on_an_error():
    done = []
    Team(3).share(done.append, 500)
    assert sorted(done) == list(range(500))
    with pytest.raises(ZeroDivisionError):
        Team(3).share(lambda number: 1 / (number - 7), 20)
