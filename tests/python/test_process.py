"""Threads, signals, forks, imports and the end of the interpreter."""

import gc
import os
import subprocess
import sys
import sysconfig
import textwrap
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse as sp
from systems import assert_close, dense, grid, random

import axeb

# The solve takes many seconds. Its monitor runs no Python code, so by itself that neither gives up
# the GIL nor handles a signal.
LONG_SOLVE = """
    import signal, threading, time
    import numpy as np
    import axeb
    a, residuals = axeb.read("gen:poisson5:300"), {}
    def solve():
        axeb.solve(a, np.ones(90000), method="gmres", precond="none", restart=5, max_iter=10**9,
                   device="cpu", threads=1, monitor=residuals.__setitem__)
    def await_its_start():
        while not residuals:
            time.sleep(0.01)
"""


def run(*parts, **variables):
    program = "\n".join(map(textwrap.dedent, parts))
    done = subprocess.run(
        [sys.executable, "-c", program],
        capture_output=True,
        text=True,
        timeout=120,
        env=os.environ | variables,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_another_thread_runs_during_a_solve_and_ctrl_c_stops_it():
    program = """
        signal.signal(signal.SIGINT, signal.default_int_handler)
        def interrupt():
            await_its_start()
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        threading.Thread(target=interrupt).start()
        try:
            solve()
        except KeyboardInterrupt:
            print(min(residuals.values()) > 1e-3, axeb.solve([[2]], [1]))
    """
    assert run(LONG_SOLVE, program) == "True [0.5]"


def test_the_interpreter_ends_with_live_handles_and_a_running_solve():
    program = """
        cycle = [axeb.Solver(a), axeb.ilu(a), axeb.Solver(np.eye(3))]
        cycle.append(cycle)
        threading.Thread(target=solve, daemon=True).start()
        await_its_start()
        print("done")
    """
    assert run(LONG_SOLVE, program) == "done"


def test_a_forked_child_solves_with_threads():
    program = """
        import os, signal
        import numpy as np
        import axeb
        a, b = axeb.read("gen:poisson7:40"), np.ones(64000)
        x = axeb.solve(a, b, threads=2, rtol=0.1, device="cpu")
        if os.fork() == 0:
            signal.alarm(60)
            os._exit(not np.array_equal(x, axeb.solve(a, b, threads=2, rtol=0.1, device="cpu")))
        print(os.wait()[1])
    """
    assert run(program, OMP_NUM_THREADS="2") == "0"


def test_a_forked_child_does_not_wait_for_a_solver_that_a_thread_was_using():
    program = """
        import os, signal, threading
        import axeb
        solver, turns = axeb.Solver([[2]], method="cg"), threading.Barrier(2)
        pause = lambda iteration, _: iteration or (turns.wait(), turns.wait())
        threading.Thread(target=lambda: solver.solve([1], monitor=pause)).start()
        turns.wait()
        if os.fork() == 0:
            signal.alarm(60)
            try:
                solver.solve([1])
            except RuntimeError as error:
                os._exit("forked" not in str(error))
            os._exit(2)
        turns.wait()
        print(os.wait()[1])
    """
    assert run(program) == "0"


def test_numpy_is_the_only_import_and_the_environment_outlasts_options():
    program = """
        import sys
        import axeb
        a = axeb.read("gen:poisson5:3")
        for options in {"precond": "none"}, {}:
            print(axeb.solve(a, [1] * 9, report=True, **options)[1].precond)
        print({"scipy", "cupy", "torch"} & sys.modules.keys())
    """
    assert run(program, AXEB_PRECOND="jacobi").split() == ["none", "jacobi", "set()"]


@pytest.mark.parametrize("a", [dense(100), grid(10)], ids=["dense", "sparse"])
def test_threads_share_a_solver_or_solve_apart(a):
    solver, sides = axeb.Solver(a), [random(100, seed=k) for k in range(24)]
    with ThreadPoolExecutor(4) as pool:
        for solve in solver.solve, lambda b: axeb.solve(a, b):
            for x, b in zip(pool.map(solve, sides), sides, strict=True):
                assert_close(a @ x, b)


def test_callbacks_may_raise_and_may_solve():
    a, b = grid(10), random(100)
    solver = axeb.Solver(a)
    with pytest.raises(ZeroDivisionError):
        solver.solve(b, monitor=lambda iteration, _: 1 / (2 - iteration))
    with pytest.raises(ZeroDivisionError):
        axeb.solve(a, b, M=lambda r: 1 / 0)
    with pytest.raises(RuntimeError, match="within its own solve"):
        solver.solve(b, monitor=lambda *_: solver.solve(b))
    assert_close(a @ solver.solve(b), b)
    assert_close(a @ axeb.solve(a, b, M=lambda r: axeb.solve(a, r), max_iter=2), b)


@pytest.mark.parametrize("convert", [np.asarray, sp.csr_array])
def test_no_array_outlives_a_call_that_failed(convert):
    b = np.array([1.0, 2])
    alive = weakref.ref(b)
    gc.disable()
    try:
        with pytest.raises(axeb.NotSolvedError):
            axeb.solve(convert(np.ones((2, 2))), b)
        del b
        assert alive() is None
    finally:
        gc.enable()


def test_the_command_comes_with_an_installed_package():
    package = Path(axeb.__file__).parent
    if not (package / "bin").exists():
        pytest.skip("this is a build folder, not an install")
    places = package.parent / "bin", Path(sysconfig.get_path("scripts"))
    script = next(place / "axeb" for place in places if (place / "axeb").exists())
    for command in [script], [sys.executable, "-m", "axeb"]:
        output = subprocess.check_output([*command, "solve", "gen:random:20", "--json"], text=True)
        assert '"solved"' in output
