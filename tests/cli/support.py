"""Runs the command under test.

AXEB=build/axeb AXEB_TEST_DEVICE=cpu|cuda AXEB_DATA=FOLDER python3 -m unittest discover -s tests/cli
"""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import market

AXEB = Path(os.environ.get("AXEB", "build/axeb")).resolve()
DEVICE = os.environ.get("AXEB_TEST_DEVICE", "cpu")

# Other AXEB_ variables would set options.
ENVIRONMENT = {key: value for key, value in os.environ.items() if not key.startswith("AXEB_")}

PLAIN = "--method=bicgstab", "--precond=ilu0"
# The command's residual is at most 1e-8. One summed in another order differs by rounding.
TOLERANCE = 1.001e-8
SOLVE_KEYS = {
    *("status", "message", "method", "precond", "device", "ranks", "rows", "cols", "nnz"),
    *("iterations", "relative_residual", "backward_error", "seconds"),
}

not_as_root = unittest.skipIf(os.geteuid() == 0, "root may write anywhere")


def launch(*arguments, program=(AXEB,), env=None, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 300, **options}
    if "input" not in options:
        options["stdin"] = subprocess.DEVNULL
    return subprocess.run(
        [*program, *arguments],
        env={**ENVIRONMENT, "AXEB_DEVICE": DEVICE, **(env or {})},
        encoding="utf-8",
        errors="surrogateescape",
        check=False,
        **options,
    )


def strict_json(text):
    """Python's reader alone would accept NaN, and text that is not UTF-8."""

    def refuse(constant):
        raise ValueError(f"{constant} is not JSON")

    return json.loads(text.encode("utf-8"), parse_constant=refuse)


class CommandTest(unittest.TestCase):
    """Runs the command in a folder of its own."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, content):
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def write_system(self, a, b):
        """Both are given by their columns."""
        a, b = market.array_text(*a), market.array_text(*b)
        return self.write("a.mtx", a), self.write("b.mtx", b)

    def read(self, name):
        return market.read(self.folder / name)

    def files(self):
        return sorted(path.name for path in self.folder.iterdir())

    def axeb(self, *arguments, exit_code=0, **options):
        result = launch(*arguments, cwd=self.folder, **options)
        self.assertEqual(result.returncode, exit_code, result.stderr)
        return result

    def json(self, *arguments, **options):
        return strict_json(self.axeb(*arguments, "--json", **options).stdout)

    def refusal(self, *arguments, exit_code=2, **options):
        return self.axeb(*arguments, exit_code=exit_code, **options).stderr

    def load(self, source, *flags, **options):
        """The matrix as the command understands it."""
        result = self.axeb("convert", source, "-", "--symmetry=general", *flags, **options)
        return market.parse(result.stdout)

    def assert_has(self, report, **expected):
        self.assertEqual({key: report[key] for key in expected}, expected)

    def assert_solves(self, a, x, columns=None):
        """Without columns, b is A times ones."""
        for k, b in enumerate(columns or [a.times([1] * a.rows)]):
            self.assertLessEqual(market.relative_residual(a, x.column(k), b), TOLERANCE)

    def assert_close(self, found, expected, tolerance):
        self.assertEqual(len(found), len(expected))
        error = market.norm(f - e for f, e in zip(found, expected))
        self.assertLessEqual(error, tolerance * market.norm(expected))


@unittest.skipUnless(DEVICE == "cpu", "the same on every device, so run only for the CPU")
class HostTest(CommandTest):
    """For what no device affects."""


class DeviceTest(CommandTest):
    """For what runs on each device. Starting CUDA takes half a second, so keep these few."""
