"""Whatever befalls the writing, no part of a file is left under an output's name."""

import contextlib
import ctypes
import os
import resource
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from market import text
from ranks import OnRanks, needs_mpi
from support import AXEB, ENVIRONMENT, HostTest

SPARSE, DENSE = "gen:mesh:200", "gen:random:40"

# The arguments, and the file that is written first.
OUTPUTS = [
    *(
        (("convert", SPARSE, f"a.{ending}"), f"a.{ending}")
        for ending in ("mtx", "mtx.gz", "npy", "npz", "csv", "txt.gz")
    ),
    (("solve", SPARSE, "-o", "x.mtx"), "x.mtx"),
    (("solve", SPARSE, "--plot", "c.svg"), "c.svg"),
    (("info", SPARSE, "--plot", "p.svg"), "p.svg"),
    (("factor", "lu", DENSE, "-o", "lu"), "lu.L.mtx"),
    (("factor", "qr", DENSE, "-o", "qr"), "qr.Q.mtx"),
    (("factor", "ilu0", SPARSE, "-o", "ilu"), "ilu.L.mtx"),
]
ROOM = resource.RLIMIT_FSIZE, (200, 200)


def fill_disk():
    resource.setrlimit(*ROOM)


def obey_permissions():
    """Root gives up its right to write anywhere."""
    drop_from_bounding_set, override_permissions = 24, 1
    ctypes.CDLL(None).prctl(drop_from_bounding_set, override_permissions, 0, 0, 0)


class MishapTest(HostTest):
    def assert_only_earlier(self, name):
        self.assertEqual(self.files(), [name])
        self.assertEqual((self.folder / name).read_text(), "earlier")
        (self.folder / name).unlink()

    def has_begun_to_write(self, pid):
        for file in Path(f"/proc/{pid}/fd").iterdir():
            with contextlib.suppress(FileNotFoundError):
                if file.readlink().parent == self.folder.resolve() and file.stat().st_size > 0:
                    return True
        return False

    def kill_as_it_writes(self, pid, is_running):
        while is_running() and not self.has_begun_to_write(pid):
            time.sleep(0.005)
        os.kill(pid, signal.SIGKILL)
        for leftover in self.folder.glob(".axeb-*.tmp"):  # where files cannot be nameless
            leftover.unlink()


class OneProcess(MishapTest):
    def test_a_full_disk(self):
        for arguments, name in OUTPUTS:
            with self.subTest(name):
                self.write(name, "earlier")
                report = self.json(*arguments, exit_code=3, preexec_fn=fill_disk)
                self.assertEqual(report["message"], f"cannot write {name}: File too large")
                self.assert_only_earlier(name)

    def test_a_full_disk_and_a_best_iterate(self):
        arguments = "solve", SPARSE, "-o", self.write("x.mtx", "earlier"), "--max-iter=1"
        message = self.refusal(*arguments, "--no-direct", exit_code=1, preexec_fn=fill_disk)
        self.assertIn("cannot write x.unsolved.mtx", message)
        self.assert_only_earlier("x.mtx")

    def test_an_unwritable_folder(self):
        self.folder.chmod(0o555)
        if subprocess.call(["test", "-w", self.folder], preexec_fn=obey_permissions) == 0:
            self.skipTest("root may write anywhere")
        for arguments, name in OUTPUTS:
            message = self.refusal(*arguments, exit_code=3, preexec_fn=obey_permissions)
            self.assertIn(f"cannot write {name}: Permission denied", message)
        self.assertEqual(self.files(), [])

    def test_a_closed_or_full_standard_output(self):
        reader, writer = os.pipe()
        os.close(reader)
        with open(writer, "w") as closed, Path("/dev/full").open("w") as full:  # noqa: PTH123
            for arguments in [
                ("convert", SPARSE, "-"),
                ("solve", SPARSE, "-o", "-"),
                ("info", SPARSE, "--plot", "-"),
                ("solve", SPARSE, "--json"),
            ]:
                self.axeb(*arguments, stdout=closed, exit_code=-signal.SIGPIPE)
                for file in closed, full:  # Python ignores SIGPIPE, and its child then does too
                    message = self.refusal(
                        *arguments, stdout=file, exit_code=3, restore_signals=False
                    )
                    self.assertIn("cannot write standard output", message)
        self.assertEqual(self.files(), [])

    def test_a_kill(self):
        name = self.write("a.mtx.gz", "earlier")
        command = AXEB, "convert", "gen:random:2000", name
        with subprocess.Popen(command, cwd=self.folder, env=ENVIRONMENT) as process:
            self.kill_as_it_writes(process.pid, lambda: process.poll() is None)
        self.assertEqual(process.returncode, -signal.SIGKILL)
        self.assert_only_earlier(name)


@needs_mpi
class Ranks(OnRanks, MishapTest):
    @contextlib.contextmanager
    def ranks_at_a_pipe(self, *arguments, **options):
        """Gives the pipe "a" once rank 0 has opened it, with that rank's process id and the run."""
        a, pid = self.folder / "a", self.folder / "pid"
        note_pid = """sh -c '[ $OMPI_COMM_WORLD_RANK != 0 ] || echo $$ >pid; exec "$0" "$@"' """
        os.mkfifo(a)
        with ThreadPoolExecutor() as pool:
            program = self.launcher(2, "sh", "-c", note_pid + '"$0" "$@"')
            run = pool.submit(self.axeb, *arguments, program=program, timeout=120, **options)
            with a.open("w") as pipe:
                yield pipe, int(pid.read_text()), run
        a.unlink()
        pid.unlink()

    def test_a_full_disk(self):
        """MPI needs files of its own to start, so the disk fills later."""
        content = self.axeb("convert", SPARSE, "-").stdout
        for method in "cg", "lu":
            arguments = "solve", "a", "--method", method, "-o", self.write("x.mtx", "earlier")
            with self.ranks_at_a_pipe(*arguments, exit_code=3) as (pipe, pid, run):
                resource.prlimit(pid, *ROOM)
                pipe.write(content)
            self.assertIn("cannot write x.mtx: File too large", run.result().stderr)
            self.assert_only_earlier("x.mtx")

    def test_a_kill(self):
        arguments = "convert", "a", self.write("x.csv.gz", "earlier")
        with self.ranks_at_a_pipe(*arguments, exit_code=128 + signal.SIGKILL) as (pipe, pid, run):
            pipe.write(text("coordinate real general", "3000 3000 0"))
            pipe.close()
            self.kill_as_it_writes(pid, run.running)
        run.result()
        self.assert_only_earlier("x.csv.gz")
