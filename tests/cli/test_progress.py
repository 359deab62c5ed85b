"""The progress line, and signals. A test waits until the command shows that it is at work."""

import fcntl
import gzip
import io
import os
import pty
import re
import select
import signal
import struct
import subprocess
import tarfile
import termios
from pathlib import Path

from market import array_text, parse, relative_residual
from ranks import OnRanks, needs_mpi
from support import AXEB, ENVIRONMENT, HostTest, strict_json

# Each iteration gains a little, until it stagnates after tens of thousands. The rows make that last
# far longer than a test needs to see the line and send its signal.
SLOW = "--method=gmres", "--restart=2", "--precond=none", "--max-iter=1000000000"
ROWS = 100000
CHAIN = f"%%MatrixMarket matrix coordinate real symmetric\n{ROWS} {ROWS} {2 * ROWS - 1}\n1 1 2\n"
CHAIN += "".join(f"{i} {i} 2\n{i} {i - 1} -1\n" for i in range(2, ROWS + 1))
PATIENCE = 120  # seconds, after which a test has failed
CLEAR = "\r\x1b[K"


class Run:
    """The command, with its standard error on a terminal of its own."""

    def __init__(self, test, arguments, env=None, width=100, program=(AXEB,), **options):
        self.screen, terminal = pty.openpty()
        fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, width, 0, 0))
        self.shown = ""
        self.process = subprocess.Popen(
            [*program, *arguments],
            cwd=test.folder,
            env={**ENVIRONMENT, "AXEB_DEVICE": "cpu", "TERM": "xterm", "NO_COLOR": "1"}
            | (env or {}),
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            **{"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": terminal, **options},
        )
        os.close(terminal)
        test.addCleanup(self.close)

    def close(self):
        with self.process:
            self.process.kill()
        os.close(self.screen)

    def look(self):
        """Whether more has been shown."""
        if not select.select([self.screen], [], [], PATIENCE)[0]:
            raise TimeoutError(self.shown)
        try:
            self.shown += os.read(self.screen, 4096).decode()
        except OSError:
            return False
        return True

    def wait_for(self, pattern):
        while not re.search(pattern, self.shown):
            if not self.look():
                raise AssertionError(f"it ended without {pattern}: {self.shown!r}")
        return self

    def finish(self):
        """The exit status, which is minus the signal that ended it. Its input stays open."""
        while self.look():
            pass
        return self.process.wait(PATIENCE)

    def stop(self, number=signal.SIGINT):
        self.process.send_signal(number)
        return self.finish()

    def report(self):
        return strict_json(self.process.stdout.read().decode())


class RunTest(HostTest):
    def start(self, *arguments, **options):
        return Run(self, arguments, **options)

    def iterating(self, *arguments, **options):
        run = self.start("solve", self.write("a.mtx", CHAIN), *arguments, *SLOW, **options)
        return run.wait_for(r"iteration [1-9]\d")

    def assert_holds_best_iterate(self, name, report):
        a = self.read("a.mtx")
        found = relative_residual(a, self.read(name).column(0), a.times([1] * a.rows))
        self.assertLess(found, 0.5)
        self.assertAlmostEqual(found / report["relative_residual"], 1)
        self.assertEqual((report["status"], report["output"]), ("stopped", name))


class Line(RunTest):
    def test_it_tells_the_share_and_the_time_left_and_is_cleared(self):
        run = self.iterating(self.write("b.mtx", array_text(*2 * [[1] + (ROWS - 1) * [0]])))
        run.wait_for(
            r"\riterating: \d+%, (\d+ (s|min|h)|days) left, column 1 of 2, iteration \d+, "
            r"residual \d\.\de-\d\d, gmres\x1b\[K"
        ).stop()
        self.assertRegex(run.shown, rf"{re.escape(CLEAR)}axeb: interrupted; .*side 1 of 2.*\r\n$")
        self.assertEqual(run.shown.count("\n"), 1)

    def test_it_drops_details_to_fit_a_narrow_terminal(self):
        run = self.start("solve", self.write("a.mtx", CHAIN), *SLOW, width=32).wait_for("left")
        self.assertLess(max(map(len, run.shown.replace("\x1b[K", "").split("\r"))), 30)

    def test_every_command_has_it_and_only_no_color_leaves_the_colour_out(self):
        commands = ["info", "-"], ["convert", "-", "o.mtx"], ["factor", "lu", "-", "-o", "f"]
        plain = [self.start(*command) for command in commands]
        coloured = self.start("solve", "-", env={"NO_COLOR": ""})
        coloured.wait_for(r"\x1b\[36mreading\x1b\[0m: \d+ s so far")
        for run in plain:
            run.wait_for(r"^\rreading: \d+ s so far")
            run.process.communicate(array_text([2]).encode())
            self.assertEqual(run.finish(), 0)
            self.assertTrue(run.shown.endswith(CLEAR))
            self.assertNotIn("\x1b", run.shown.replace("\x1b[K", ""))

    def test_nothing_shows_off_a_terminal_on_a_dumb_one_or_with_quiet(self):
        silent = [
            self.start("info", "-", stderr=subprocess.PIPE),
            self.start("info", "-", env={"TERM": "dumb"}),
            self.start("info", "-", "--quiet"),
        ]
        self.start("info", "-").wait_for(r"(?s)(reading.*){4}")
        for run in silent:
            self.assertFalse(run.process.communicate(array_text([2]).encode())[1])
            self.assertEqual((run.finish(), run.shown), (0, ""))


class Signals(RunTest):
    def test_each_keeps_the_best_iterate_in_a_new_file_and_ends_the_process(self):
        self.write("x.mtx", "earlier")
        names = {signal.SIGINT: "x.interrupted.mtx", signal.SIGTERM: "x.interrupted-2.mtx"}
        for number, name in names.items():
            run = self.iterating("-o", "x.mtx", "--json")
            self.assertEqual(run.stop(number), -number)
            self.assert_holds_best_iterate(name, run.report())
            self.assertIn(f"axeb: interrupted; the best iterate is in {name}, and", run.shown)
        self.assertEqual((self.folder / "x.mtx").read_text(), "earlier")
        self.assertEqual(self.files(), sorted(["a.mtx", "x.mtx", *names.values()]))

    def test_a_read_that_waits_on_a_pipe_stops(self):
        os.mkfifo(self.folder / "unopened")
        text = (CHAIN + 40000 * "% and more\n").encode()
        archive, member = io.BytesIO(), tarfile.TarInfo("a.mtx")
        member.size = len(text)
        with tarfile.open(fileobj=archive, mode="w") as tar:
            tar.addfile(member, io.BytesIO(text))
        starts = b"", b"1,2\n", gzip.compress(text)[:-9], archive.getvalue()[: len(text)]
        runs = [self.start("solve", "-", "-o", "x.mtx", "--json") for _ in starts]
        for run, start in zip(runs, starts):
            run.process.stdin.write(start)
            run.process.stdin.flush()
        for run in *runs, self.start("solve", "unopened", "--json"):
            self.assertEqual(run.wait_for("reading").stop(), -signal.SIGINT)
            self.assertEqual(run.report()["status"], "stopped")
        self.assertEqual(self.files(), ["unopened"])

    def blocked_in_writing(self, *arguments):
        """Nobody reads its output yet, and it has had a first signal."""
        run = self.start(*arguments).wait_for("writing")
        run.process.send_signal(signal.SIGINT)
        return run.wait_for("stopping: another Ctrl-C ends at once")

    def test_the_first_stops_a_conversion_but_lets_a_solution_be_written(self):
        converting = self.blocked_in_writing("convert", "gen:random:300", "-")
        self.assertLess(converting.process.stdout.read().count(b"\n"), 300 * 300 / 2)
        solving = self.blocked_in_writing("solve", "gen:poisson5:200", "-o", "-")
        self.assertEqual(parse(solving.process.stdout.read().decode()).rows, 200 * 200)
        for run in converting, solving:
            self.assertEqual(run.finish(), -signal.SIGINT)
            self.assertEqual("axeb: interrupted" in run.shown, run is converting)

    def test_a_second_ends_at_once(self):
        run = self.blocked_in_writing("convert", "gen:random:300", "-")
        self.assertEqual(run.wait_for(r"(?s)(stopping.*){4}").stop(), -signal.SIGINT)
        self.assertNotIn("axeb:", run.shown)

    def test_one_that_the_parent_ignores_stays_ignored(self):
        run = self.start("info", "-", program=("sh", "-c", 'trap "" INT; exec "$0" "$@"', AXEB))
        run.wait_for("reading").process.send_signal(signal.SIGINT)
        run.process.communicate(array_text([2]).encode())
        self.assertEqual(run.finish(), 0)


@needs_mpi
class SignalsOnRanks(OnRanks, RunTest):
    def stop_rank(self, rank, run):
        pid = int(Path(self.folder, f"pid-{rank}").read_text())
        os.kill(pid, signal.SIGTERM)
        self.assertEqual(run.finish(), 128 + signal.SIGTERM)
        return run.report()

    def ranks(self):
        return self.launcher(2, "sh", "-c", 'echo $$ >pid-$OMPI_COMM_WORLD_RANK; exec "$0" "$@"')

    def test_one_ranks_signal_stops_all_with_the_best_iterate(self):
        run = self.iterating("-o", "x.mtx", "--json", program=self.ranks())
        self.assert_holds_best_iterate("x.interrupted.mtx", self.stop_rank(1, run))

    def test_a_stop_after_a_column_that_fell_short_keeps_the_earlier_output(self):
        self.write("x.unsolved.mtx", "earlier")
        columns = array_text([1] * ROWS, [1] + (ROWS - 1) * [0], [1] * ROWS)  # the first stagnates
        guess = self.write("guess.mtx", array_text([0] * ROWS, [0] * ROWS, [7] * ROWS))
        arguments = self.write("b.mtx", columns), "--x0", guess, "-o", "x.mtx", "--json"
        run = self.iterating(*arguments, program=self.ranks()).wait_for(r"iteration \d{3}")
        report = self.stop_rank(1, run)
        self.assertEqual((report["status"], report["output"]), ("stopped", "x.interrupted.mtx"))
        self.assertRegex(report["message"], "stagnated.*interrupted.*right-hand side 2 of 3")
        self.assertEqual(self.read("x.interrupted.mtx").column(2), [7] * ROWS)
        self.assertEqual((self.folder / "x.unsolved.mtx").read_text(), "earlier")

    def test_a_stop_before_the_first_iteration_leaves_no_file(self):
        run = self.start("solve", "-", "-o", "x.mtx", "--json", *SLOW, program=self.ranks())
        run.wait_for("reading")
        os.kill(int(Path(self.folder, "pid-1").read_text()), signal.SIGTERM)
        run.process.stdin.write(CHAIN.encode())
        run.process.stdin.close()
        self.assertEqual(run.finish(), 128 + signal.SIGTERM)
        report = run.report()
        self.assertEqual((report["status"], report["iterations"]), ("stopped", 0))
        self.assertEqual(self.files(), ["pid-0", "pid-1"])

    def test_rank_0_stops_reading(self):
        run = self.start("solve", "-", "--json", program=self.ranks())
        run.process.stdin.write((CHAIN + 40000 * "% and more\n").encode())
        run.process.stdin.flush()
        self.assertEqual(self.stop_rank(0, run.wait_for("reading"))["status"], "stopped")
