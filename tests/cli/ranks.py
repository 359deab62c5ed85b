"""Runs the command under mpirun. Each start of that takes half a second."""

import unittest
from pathlib import Path

from support import AXEB, strict_json

MPIRUN = "sh", Path(__file__).resolve().parent.parent / "mpirun.sh"
# mpirun itself tells only the first exit code that is not 0.
NOTE_EXIT_CODE = '"$0" "$@"; echo $? >>exit-codes'
ALONE = {
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self",
    "LSAN_OPTIONS": "detect_leaks=0",
}

needs_mpi = unittest.skipUnless((AXEB.parent / "libaxeb_mpi.so").exists(), "built without MPI")


class OnRanks:
    def launcher(self, ranks, *wrapper):
        return *MPIRUN, str(ranks), *wrapper, AXEB

    def mpirun(self, ranks, *arguments, exit_code=0, script=NOTE_EXIT_CODE, **options):
        program = self.launcher(ranks, "sh", "-c", script)
        result = self.axeb(*arguments, program=program, timeout=120, **options)
        codes = self.folder / "exit-codes"
        self.assertEqual(codes.read_text().split(), ranks * [str(exit_code)], result.stderr)
        codes.unlink()
        if exit_code:
            self.assertRegex(result.stderr, r"\Aaxeb: .*\n\Z")
        return result

    def solve(self, ranks, *arguments, **options):
        return strict_json(self.mpirun(ranks, "solve", *arguments, "--json", **options).stdout)
