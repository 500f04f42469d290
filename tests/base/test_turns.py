import os

import pytest

from pipeline_pkg.base.turns import in_turns


@pytest.mark.parametrize("processes", [1, 2, 3])
def test_the_texts_come_in_order_and_each_process_has_its_share(processes):
    texts = in_turns(lambda n: f"{n} {os.getpid()}\n", range(1001), processes)
    numbers, workers = zip(*map(str.split, "".join(texts).splitlines()), strict=True)
    assert list(map(int, numbers)) == list(range(1001))
    assert len(set(workers)) == processes


def test_a_helper_that_dies_loses_nothing():
    parent = os.getpid()

    def work(n):
        if n > 500 and os.getpid() != parent:
            os._exit(1)
        return f"{n} "

    assert "".join(in_turns(work, range(2000), 2)).split() == list(map(str, range(2000)))


def test_an_error_in_any_turn_is_raised_here():
    with pytest.raises(ZeroDivisionError):
        list(in_turns(lambda n: str(1 / (n - 250)), range(1000), 2))
