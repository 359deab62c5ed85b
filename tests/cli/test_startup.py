"""A small solve loads and starts only what it needs."""

import re
import shutil
import subprocess
from pathlib import Path

from support import AXEB, HostTest

GPU_OR_MPI = r"cuda|cublas|nvidia|nccl|mpi"


class Startup(HostTest):
    def setUp(self):
        """A copy of the library gets a back end beside it, so that any build could load one."""
        super().setUp()
        for library in [*AXEB.parent.glob("libaxeb.so.?"), *AXEB.parent.glob("libaxeb_superlu.so")]:
            shutil.copy(library, self.folder)
        self.write("libaxeb_cuda.so", "")

    def watch(self, *arguments, **options):
        """The libraries that the loader was asked for, and whether a thread was started."""
        env = {"AXEB_DEVICE": "auto", "OMP_NUM_THREADS": "4", "OMP_DISPLAY_AFFINITY": "true"}
        env |= {"OMP_AFFINITY_FORMAT": "team of %N", "LD_DEBUG": "files", "LD_LIBRARY_PATH": "."}
        result = self.axeb("solve", *arguments, env=env, **options)
        names = re.findall(r"file=(?:\S*/)?(\S+)", result.stderr)
        return " ".join(sorted(set(names))), "team of 4" in result.stdout + result.stderr

    def file_of(self, problem, name="a.mtx"):
        self.axeb("convert", problem, name)
        return name

    def test_a_krylov_solve_needs_no_module_no_blas_and_no_thread(self):
        libraries, has_threads = self.watch(self.file_of("gen:mesh:1000"))
        self.assertNotRegex(libraries, GPU_OR_MPI + "|blas|superlu")
        self.assertFalse(has_threads)

    def test_factorizations_leave_the_gpu_alone(self):
        for method in "direct", "lu", "refine", "qr":
            libraries, _ = self.watch(self.file_of("gen:mesh:1000"), "--method", method)
            self.assertNotRegex(libraries, GPU_OR_MPI)

    def test_blas_starts_no_threads_of_its_own(self):
        """x is too long for the pipe, so the command is still there to be looked at."""
        solve = [AXEB, "solve", "gen:random:4x20000", "--threads=1", "--quiet", "-o", "-"]
        with subprocess.Popen(solve, stdout=subprocess.PIPE, env={}) as process:
            self.assertEqual(process.stdout.read(1), b"%")
            threads = list(Path(f"/proc/{process.pid}/task").iterdir())
            process.stdout.read()
        self.assertEqual(len(threads), 1)

    def test_a_large_system_is_seen_to_ask_for_both(self):
        libraries, has_threads = self.watch("gen:poisson27:36", "--rtol=0.5")
        self.assertIn("libaxeb_cuda.so", libraries)
        self.assertTrue(has_threads)
