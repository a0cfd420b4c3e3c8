import multiprocessing
import os
import signal

import pytest

from srltk.runtime import workers
from srltk.runtime.errors import InputError
from srltk.runtime.workers import LOCAL


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(workers, "core_count", lambda: 2)


def test_work_aside_ends_without_waiting_to_be_read():
    others = set(multiprocessing.active_children())
    with LOCAL.aside(lambda _: bytes(2**22)) as result:
        for process in set(multiprocessing.active_children()) - others:
            process.join(60)
            assert process.exitcode == 0
        assert result() == bytes(2**22)


def test_its_error_is_raised_here():
    with LOCAL.aside(lambda _: 1 / 0) as result, pytest.raises(ZeroDivisionError):
        result()


def test_its_death_is_reported():
    with LOCAL.aside(lambda _: os.kill(os.getpid(), signal.SIGKILL)) as result:  # noqa: SIM117
        with pytest.raises(InputError, match="killed"):
            result()
