"""The published files in the folder AXEB_DATA, against the results that come with them."""

import csv
import math
import os
import re
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import market
from lapack import gelsd
from ranks import OnRanks, needs_mpi
from support import DEVICE, PLAIN, DeviceTest, HostTest, launch, strict_json

DATA = Path(os.environ["AXEB_DATA"]).resolve() if os.environ.get("AXEB_DATA") else None
needs_data = unittest.skipUnless(DATA, "AXEB_DATA does not name the public test data")

PRECISIONS = "double", "single"


def table(path):
    with (DATA / path).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def manifest(wanted):
    """The matrices for which a plain ILU(0) BiCGStab has a wanted result."""
    return [row for row in table("matrices/MANIFEST.tsv") if wanted(row["ilu0_bicgstab"])]


@needs_data
class Solving(DeviceTest):
    def solve_all(self, jobs):
        """Runs (file, precision) jobs side by side, since most of a GPU run is starting CUDA."""

        def solve(job):
            file, precision = job
            flags = *PLAIN, f"--factor-precision={precision}"
            path, output = DATA / "matrices" / file, f"--output={precision}-{file}"
            return launch("solve", path, *flags, output, "--threads=1", "--json", cwd=self.folder)

        with ThreadPoolExecutor(min(16, len(os.sched_getaffinity(0)))) as pool:
            return dict(zip(jobs, pool.map(solve, jobs)))

    def checked_reports(self, files):
        """Solves each in both precisions, and recomputes the residual from the x it wrote."""
        results = self.solve_all([(file, precision) for file in files for precision in PRECISIONS])
        reports = []
        for file in files:
            a = market.read(DATA / "matrices" / file)
            b = a.times([1] * a.rows)
            for precision in PRECISIONS:
                with self.subTest(file=file, precision=precision):
                    result = results[file, precision]
                    self.assertEqual(result.returncode, 0, result.stderr)
                    report = strict_json(result.stdout)
                    self.assertTrue(report["device"].startswith(DEVICE))
                    self.assertEqual(report["factor_precision"], precision)
                    self.assert_solves(a, self.read(report["output"]), [b])
                    reports.append((file, report))
        return reports

    def test_those_that_converge_take_about_as_many_iterations(self):
        rows = manifest(lambda result: result.isdigit() and int(result) <= 300)
        plain = {row["file"]: int(row["ilu0_bicgstab"]) for row in rows}
        self.assertTrue(plain)
        for file, report in self.checked_reports(plain):
            with self.subTest(file=file, precision=report["factor_precision"]):
                self.assertLessEqual(report["iterations"], 1.3 * plain[file] + 3)

    def test_jpwh_991_is_solved_after_a_restart(self):
        for _, report in self.checked_reports(["jpwh_991.mtx.gz"]):
            self.assertGreaterEqual(report["restarts"], 1)

    def test_zero_pivots_exit_1_and_name_a_row_that_has_a_zero_diagonal(self):
        rows = manifest(lambda result: result == "zero-pivot")
        self.assertTrue(rows)
        for (file, _), result in self.solve_all([(row["file"], "auto") for row in rows]).items():
            with self.subTest(file):
                self.assertEqual(result.returncode, 1, result.stderr)
                self.assertEqual(strict_json(result.stdout)["status"], "zero_pivot")
                row = int(re.search(r"row (\d+)", result.stderr)[1]) - 1
                entries = market.read(DATA / "matrices" / file).entries
                self.assertEqual(entries.get((row, row), 0), 0)
                self.assertIn("numerical" if (row, row) in entries else "structural", result.stderr)
        self.assertEqual(self.files(), [])


@needs_mpi
@needs_data
class SolvingOnRanks(OnRanks, DeviceTest):
    def test_matrices_are_solved_with_their_right_hand_sides(self):
        for ranks, name, rhs in (2, "add20", "b"), (3, "sherman1", "rhs1"):
            with self.subTest(name):
                a, b = DATA / f"matrices/{name}.mtx.gz", DATA / f"matrices/rhs/{name}_{rhs}.mtx.gz"
                report = self.solve(ranks, a, b, "-o", "x.mtx", *PLAIN)
                self.assertTrue(report["device"].startswith(DEVICE))
                self.assert_solves(market.read(a), self.read("x.mtx"), [market.read(b).column()])

    def test_the_matrix_of_pot3d_is_solved_by_cg(self):
        a = DATA / "matrices/pot3d_small.mtx.gz"
        report = self.solve(5, a, "-o", "x.mtx", "--method=cg", "--precond=ilu0")
        self.assert_has(report, ranks=5, method="cg")
        self.assert_solves(market.read(a), self.read("x.mtx"))


@needs_data
class LeastSquares(DeviceTest):
    def test_solutions_agree_with_those_of_gelsd(self):
        sines = self.write("sines.mtx", market.array_text([math.sin(i) for i in range(223)]))
        for name, b in [
            ("illc1033", DATA / "matrices/rhs/illc1033_rhs1.mtx.gz"),
            ("well1850", DATA / "matrices/rhs/well1850_rhs1.mtx.gz"),
            ("lp_e226", self.folder / sines),
        ]:
            with self.subTest(name):
                a = DATA / f"matrices/{name}.mtx.gz"
                report = self.json("solve", a, b, "-o", "x.mtx")
                self.assertTrue(report["device"].startswith(DEVICE))
                expected = gelsd(market.read(a), market.read(b).column())
                self.assert_close(self.read("x.mtx").column(), expected, 1e-11)


@needs_data
class Matrices(HostTest):
    def test_info_agrees_with_the_manifest(self):
        for row in table("matrices/MANIFEST.tsv"):
            with self.subTest(row["file"]):
                report = self.json("info", DATA / "matrices" / row["file"])
                for key in "rows", "cols", "nnz", "field", "symmetry":
                    self.assertEqual(str(report[key]), row[key])
                self.assert_close([report["norm_frobenius"]], [float(row["frobenius"])], 1e-12)

    def test_published_right_hand_sides_are_solved(self):
        for name, rhs in ("sherman1", "rhs1"), ("add20", "b"):
            a, b = DATA / f"matrices/{name}.mtx.gz", DATA / f"matrices/rhs/{name}_{rhs}.mtx.gz"
            self.axeb("solve", a, b, "-o", "x.mtx")
            self.assert_solves(market.read(a), self.read("x.mtx"), [market.read(b).column()])

    def test_sphere_equals_the_matrix_of_pot3d_to_single_precision(self):
        theirs = market.read(DATA / "matrices/pot3d_small.mtx.gz").entries
        ours = self.load("gen:sphere:22x30x58").entries
        self.assertTrue(ours.keys() == theirs.keys())
        self.assertLess(max(abs(ours[place] / theirs[place] - 1) for place in theirs), 2e-7)


@needs_data
class Formats(HostTest):
    # Outside the specification and without a plain meaning, as are the files with infinities.
    UNCLEAR = (
        "cholmod__cha.mtx",
        "lis__testmat.mtx",
        "russell__ok_complex_hermitian.mtx",
        "sprs__too_many_elems_in_entry.mm",
    )

    def assert_reads(self, path, row):
        a, frobenius = self.load(path), float(row["frobenius"])
        total = complex(float(row["sum_re"]), float(row["sum_im"]))
        self.assertEqual((a.rows, a.cols), (int(row["rows"]), int(row["cols"])))
        self.assert_close([market.norm(a.entries.values())], [frobenius], 1e-13)
        self.assertLessEqual(abs(sum(a.entries.values()) - total), 1e-13 * frobenius)
        self.assert_close([self.json("info", path)["norm_frobenius"]], [frobenius], 1e-13)
        self.axeb("convert", path, "same.mtx")
        self.assertEqual(self.read("same.mtx").nonzeros(), a.nonzeros())

    def test_boeing_originals_equal_their_converted_copies(self):
        for original, flags, copy in [
            ("dwg961a.rb", [], "dwg961a"),
            ("qc324.rb", [], "qc324"),
            ("sherman2.rua", [], "sherman2"),
            ("sherman2.rua", ["--sides"], "rhs/sherman2_b"),
        ]:
            with self.subTest(copy):
                found = self.load(DATA / f"matrices/hb/{original}.gz", *flags)
                expected = market.read(DATA / f"matrices/{copy}.converted.mtx.gz")
                self.assertTrue(found.entries == expected.entries)

    def test_each_gives_its_expected_result(self):
        for row in table("formats/EXPECTED.tsv"):
            path = DATA / "formats" / row["file"]
            with self.subTest(path.name):
                if row["frobenius"] in ("-", "inf") or path.name in self.UNCLEAR:
                    self.assertNotEqual(row["verdict"], "ok")
                    self.assertRegex(self.refusal("info", path), rf"{path.name}:\d+: \w")
                else:
                    self.assert_reads(path, row)
