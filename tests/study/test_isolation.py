import os
import signal
import time
from contextlib import closing

import pytest

from grnbench.jobs.isolation import Lost, Worker


def misbehave(how):
    if how == "hang":
        time.sleep(600)
    if how == "die":
        os.kill(os.getpid(), signal.SIGKILL)
    return how


@pytest.mark.parametrize(("how", "reason"), [("hang", "time limit of 2 s"), ("die", "Killed")])
def test_a_lost_child_costs_one_call(how, reason):
    with closing(Worker(misbehave, time_limit=2)) as worker:
        assert worker("before") == "before"
        with pytest.raises(Lost, match=reason):
            worker(how)
        assert worker("after") == "after"
