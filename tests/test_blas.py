import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np  # noqa: F401  It loads a BLAS.
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from firth._runtime._blas import serial_blas


def threads():
    return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}


def test_the_limit_lasts_until_the_last_thread_leaves_and_is_then_lifted():
    entered = threading.Event()
    left = threading.Event()

    def outlast():
        with serial_blas():
            entered.set()
            assert left.wait(30)
            return threads()

    with threadpool_limits(2, user_api="blas"), ThreadPoolExecutor(1) as pool:
        before = threads()
        with serial_blas():
            later = pool.submit(outlast)
            assert entered.wait(30)
        left.set()
        assert later.result() == {1}
        assert max(threads()) == max(before)


def test_an_error_lifts_the_limit():
    with threadpool_limits(2, user_api="blas"):
        before = threads()
        with pytest.raises(KeyError), serial_blas(), serial_blas():
            raise KeyError
        assert threads() == before


def test_libraries_that_a_fit_loads_are_limited_too():
    script = """
import threadpoolctl
from firth._runtime._blas import repeatably
with repeatably():
    import scipy.linalg, sklearn.cluster
    print({library["num_threads"] for library in threadpoolctl.threadpool_info()})
"""
    assert (
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"OMP_NUM_THREADS": "2"}) == b"{1}\n"
    )
