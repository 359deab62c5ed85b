"""Arguments, help, JSON, and the commands that only describe."""

import math
import subprocess
import sys

from market import array_text, text
from support import AXEB, ENVIRONMENT, PLAIN, SOLVE_KEYS, HostTest

SMALL = "gen:poisson5:4"


class Arguments(HostTest):
    def test_help_lists_each_command_and_its_options(self):
        overview = self.axeb("--help").stdout
        for command, option in [
            ("solve", "--max-iter N"),
            ("factor", "--output PREFIX"),
            ("info", "--json"),
            ("convert", "--layout"),
            ("devices", "--json"),
        ]:
            self.assertIn(f"axeb {command}", overview)
            self.assertIn(option, self.axeb(command, "--help").stdout)

    def test_version(self):
        for command in [], ["solve", SMALL]:
            self.assertRegex(self.axeb(*command, "--version").stdout, r"^axeb \d+\.\d+\.\d+\n$")

    def test_misuse_exits_2_with_the_cause_in_text_and_json(self):
        for cause, *arguments in [
            ("axeb --help",),
            ('unknown command "slove"', "slove"),
            ("usage: axeb solve A", "solve"),
            ('unexpected "c"', "solve", "a", "b", "c"),
            ('"max-iter"', "solve", SMALL, "--maxiter", "5"),
            ('unknown option "-x"', "solve", SMALL, "-x"),
            ("--rtol needs a value", "solve", SMALL, "--rtol"),
            ("cg|bicgstab", "solve", SMALL, "--method=newton"),
            ("takes no value", "solve", SMALL, "--quiet=yes"),
            ("an option of axeb solve", "info", SMALL, "--x0", "x.mtx"),
            ("only one input", "solve", "-", "-"),
            ('unknown factorization "svd"', "factor", "svd", SMALL, "-o", "f"),
            ("-o PREFIX", "factor", "ilu0", SMALL),
        ]:
            with self.subTest(arguments):
                self.assertIn(cause, self.refusal(*arguments))
                report = self.json(*arguments, exit_code=2)
                self.assertEqual(report["status"], "bad_argument")
                self.assertIn(cause, report["message"])

    def test_options_come_in_either_form_and_override_the_environment(self):
        env = {"AXEB_METHOD": "bicgstab", "AXEB_PRECOND": "none"}
        self.assertEqual(self.json("solve", SMALL, env=env)["precond"], "none")
        for arguments in ("--precond", "jacobi", SMALL), (SMALL, "--precond=jacobi"):
            self.assertEqual(self.json("solve", *arguments, env=env)["precond"], "jacobi")
        self.assertIn("AXEB_RTOL", self.refusal("solve", SMALL, env={"AXEB_RTOL": "tight"}))

    def test_two_dashes_end_the_options(self):
        self.write("--json", array_text([1]))
        self.assertIn("1 x 1", self.axeb("info", "--", "--json").stdout)


class Json(HostTest):
    def test_solve_has_its_keys_whatever_the_outcome(self):
        for status, exit_code, *arguments in [
            ("solved", 0, SMALL),
            ("iteration_limit", 1, SMALL, *PLAIN, "--max-iter=1"),
            ("bad_file", 2, "absent.mtx"),
            ("bad_argument", 2, "--nonsense"),
            ("no_device", 3, SMALL, "--device=cuda:999"),
            ("write_error", 3, SMALL, "-o", "absent/x.mtx"),
        ]:
            with self.subTest(status):
                report = self.json("solve", *arguments, exit_code=exit_code)
                self.assertEqual(report["status"], status)
                self.assertLessEqual(SOLVE_KEYS, report.keys())
                self.assertEqual(report["seconds"].keys(), {"read", "setup", "solve"})
                self.assertEqual(report["relative_residual"] is None, exit_code > 1)

    def test_any_name_is_escaped(self):
        name = '"\\\n\té€😀'.encode() + b"\xff\xed\xa0\x80\xc0\xaf"
        message = self.json("info", name, exit_code=2)["message"]
        self.assertIn('"\\\n\té€😀' + 6 * "\ufffd", message)

    def test_it_does_not_share_standard_output_with_a_matrix(self):
        self.assertIn("--json", self.json("solve", SMALL, "-o", "-", exit_code=2)["message"])


class Describing(HostTest):
    def test_info_counts_what_a_solver_cares_about(self):
        entries = "1 1 4", "1 2 -1", "2 1 -1", "2 2 0", "4 1 0", "4 4 -2"
        name = self.write("a.mtx", text("coordinate integer general", "4 4 6", *entries))
        expected = {
            **{"rows": 4, "cols": 4, "nnz": 6, "field": "integer", "symmetry": "general"},
            **{"norm_frobenius": math.sqrt(22), "smallest_modulus": 1, "largest_modulus": 4},
            **{"value_symmetry": "symmetric", "symmetric_pattern": False, "stored_zeros": 2},
            **{"zero_diagonal": 2, "missing_diagonal": 1, "positive_diagonal": 1},
            **{"dominant_rows": 2, "empty_rows": 1, "longest_row": 2},
            **{"lower_bandwidth": 3, "upper_bandwidth": 1},
        }
        report = self.json("info", name)
        self.assertEqual({key: report[key] for key in expected}, expected)
        self.assertIn("2 zero (1 not stored)", self.axeb("info", name).stdout)

    def test_info_finds_the_symmetry_of_the_values(self):
        for symmetry, columns in {
            "hermitian": ([1, 2j], [-2j, 1]),
            "symmetric": ([1, 2j], [2j, 1]),
            "skew-symmetric": ([0, 2], [-2, 0]),
            "general": ([1, 2], [3, 1]),
        }.items():
            report = self.json("info", "-", input=array_text(*columns))
            self.assertEqual(report["value_symmetry"], symmetry)

    def test_info_says_the_same_of_an_array_as_of_its_entries(self):
        holes = self.write("holes.mtx", array_text([1, 0, 2j], [0, 0, 0], [0, 0, -1]))
        for source in holes, "gen:flipped:131", "gen:random:70x200", "gen:random:200x70":
            self.axeb("convert", source, "entries.mtx", "--layout=coordinate")
            expected = {**self.json("info", "entries.mtx"), "layout": "array", "format": None}
            self.assertEqual({**self.json("info", source), "format": None}, expected)

    def test_info_makes_no_copy_of_a_dense_matrix(self):
        n = 4000
        command = AXEB, "info", f"gen:random:{n}", "--quiet"
        # A child inherits its parent's peak, so a fresh, small process starts the command.
        measure = (
            "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
            "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
        )
        printed = subprocess.check_output(
            [sys.executable, "-c", measure, *command], env=ENVIRONMENT
        )
        self.assertLess(1024 * int(printed.split()[-1]), 2 * 8 * n * n)

    def test_the_norm_neither_overflows_nor_vanishes(self):
        for scale in 2.0**1000, 2.0**-1070:
            report = self.json("info", "-", input=array_text([3 * scale, 4 * scale]))
            self.assertEqual(report["norm_frobenius"], 5 * scale)

    def test_devices_lists_the_cpu_and_either_a_gpu_or_why_not(self):
        report = self.json("devices")
        cpu, *gpus = report["devices"]
        self.assertEqual(cpu["name"], "cpu")
        self.assertNotEqual(bool(gpus), bool(report["no_gpu_reason"]))
        self.assertRegex(self.axeb("devices").stdout, r"^cpu .*\n(cuda:0|no GPU) ")
