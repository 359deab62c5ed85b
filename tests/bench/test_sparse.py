"""`axeb-bench sparse`: the phase auto, the POT3D drop-in's, and those on ranks."""

from __future__ import annotations

import subprocess
import tempfile
import unittest
from pathlib import Path

from running import BENCH, PRELOAD_SPOILER, ROOT, BenchCase, Line, results

DROPIN_PHASES = ["dropin-load", "dropin-apply"]

needs_superlu = unittest.skipUnless(
    BENCH.with_name("axeb-bench-superlu.so").exists(), "needs SuperLU"
)


def only(*sources: object) -> list[str]:
    return [
        word for source in sources for word in (str(source), f"--case={Path(str(source)).name}")
    ]


def on_dropin(*sources: object, spoil: str = "") -> list[Line]:
    launch = ["env", PRELOAD_SPOILER, f"SPOIL={spoil}", BENCH, "sparse", "--no-peer"]
    phases = [f"--phase={phase}" for phase in DROPIN_PHASES]
    return results(*launch, *phases, *only(*sources), exit_code=1 if spoil else 0)


def on_auto(*words: object, env: tuple[str, ...] = (), exit_code: int = 0) -> list[Line]:
    return results("env", *env, BENCH, "sparse", "--phase=auto", *words, exit_code=exit_code)


class SparseCase(BenchCase):
    def write(self, name: str, field: str, size: str, *entries: str) -> Path:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        path = Path(folder.name, name)
        header = f"%%MatrixMarket matrix coordinate {field} general\n{size} {len(entries)}\n"
        path.write_text(header + "".join(f"{entry}\n" for entry in entries))
        return path


class Auto(SparseCase):
    def test_a_files_name_stays_text(self) -> None:
        path = self.write('"\x1b\udcff.mtx', "real", "1 1", "1 1 2")
        words = ["--no-peer", *only(path)]
        self.assertEqual(on_auto(*words)[0]["case"], '"\x1b\ufffd.mtx')
        bench = [BENCH, "sparse", "--device=cpu", "--phase=auto", "--repeat=1", *words]
        shown = [subprocess.run(bench, capture_output=True, text=True, check=True).stdout]
        path.unlink()
        shown += [subprocess.run(bench, capture_output=True, text=True, check=False).stderr]
        for text in shown:
            self.assertIn(r'"\x1b\xff.mtx', text)

    def test_each_set_adds_to_the_environment_and_not_to_another(self) -> None:
        sets = ["precond=ilu0", "", "method=bicgstab,precond=none"]
        words = ["--no-peer", *only("gen:poisson7:9"), *(f"--set={text}" for text in sets)]
        lines = on_auto(*words, env=("AXEB_METHOD=cg", "AXEB_PRECOND=jacobi"))
        self.assertEqual(
            [(line["method"], line["precond"]) for line in lines],
            [("cg", "ilu0"), ("cg", "jacobi"), ("bicgstab", "none")],
        )
        self.assertLess(lines[0]["iterations"], lines[1]["iterations"])
        for line in lines:
            self.assertLess(line["error"], 1.01e-8)
            self.assertTrue(0 < line["setup_ms"] < line["ms"])

    def test_the_floor_is_that_of_the_choice(self) -> None:
        sets = [f"--set=method=cg,precond={name}" for name in ("ic0", "jacobi", "none")]
        factored, jacobi, bare = on_auto("--no-peer", *only("gen:poisson7:9"), *sets)
        rows, nnz = 9**3, 7 * 9**3 - 6 * 9**2
        setup, spmv = 20 * nnz + 4 * rows, 12 * nnz + 20 * rows
        with_factors = setup + factored["iterations"] * (spmv + 8 * nnz + 11 * 8 * rows)
        without = jacobi["iterations"] * (spmv + 10 * 8 * rows)
        self.assertAlmostEqual(factored["floor_ms"] / jacobi["floor_ms"], with_factors / without, 4)
        self.assertIsNone(bare["floor_ms"])

    def test_total_keeps_its_own_method(self) -> None:
        words = ["--no-peer", "--phase=total", *only("gen:poisson7:9")]
        total, auto = on_auto(*words, env=("AXEB_METHOD=cg", "AXEB_PRECOND=jacobi"))
        (named,) = on_auto(*words[2:], "--no-peer", "--set=method=bicgstab,precond=ilu0")
        self.assertEqual(total["iterations"], named["iterations"])
        self.assertGreater(auto["iterations"], total["iterations"])

    def test_a_bad_set_is_refused_before_any_case(self) -> None:
        for words, cause in (
            (["sparse", "--set=precond"], "KEY=VALUE"),
            (["sparse", "--set=precond=ilu"], "precond takes one of"),
            (["sparse", "--set=device=cpu"], "use --device"),
            (["sparse", "--set=precond=none", "--phase=total"], "phase auto"),
        ):
            with self.subTest(words):
                done = subprocess.run([BENCH, *words], capture_output=True, text=True, check=False)
                self.assertEqual((done.returncode, done.stdout), (2, ""))
                self.assertIn(cause, done.stderr)

    def test_a_spoiled_result_has_no_time(self) -> None:
        spoiler = (PRELOAD_SPOILER, "SPOIL=axeb_sparse_solve")
        (line,) = on_auto("--no-peer", *only("gen:poisson7:7"), env=spoiler, exit_code=1)
        self.assert_wrong_and_untimed(line)

    @needs_superlu
    def test_superlu_solves_real_and_complex_cases(self) -> None:
        entries = ["1 1 4 1", "1 3 1 -2", "2 1 0 1", "2 2 5 0", "3 2 -1 1", "3 3 3 -3"]
        lines = on_auto(*only("gen:convdiff7:7", self.write("z.mtx", "complex", "3 3", *entries)))
        self.assertEqual(len(lines), 2)
        for line in lines:
            self.assert_both_sides_passed(line)
            self.assertEqual(line["peer"], "SuperLU")
            self.assertLess(line["peer_error"], 1e-13)
            self.assertRegex(line["peer_tried"], r"^symmetric=\S+ default=\S+$")
            self.assertIn(line["peer_setting"], ["symmetric", "default"])

    @needs_superlu
    def test_rectangular_and_singular_files_do_not_end_the_run(self) -> None:
        wide = self.write("wide.mtx", "real", "1 2", "1 1 1", "1 2 1")
        hollow = self.write("hollow.mtx", "real", "4 4", "1 1 1", "2 1 2", "3 1 3", "4 4 1")
        skipped, singular, last = on_auto(*only(wide, hollow, "gen:poisson5:5"))
        self.assertEqual((skipped["status"], skipped["ok"]), ("not_square", None))
        self.assertIn(singular["peer_status"], ["zero_pivot", "failed"])
        self.assertIsNone(singular["ratio"])
        self.assert_both_sides_passed(last)

    @needs_superlu
    def test_superlu_gets_a_large_case_only_with_a_time_limit(self) -> None:
        case = only("gen:poisson7:47")
        (spared,) = on_auto(*case)
        self.assertEqual((spared["ok"], spared["peer_status"]), (True, "not_run"))
        (stopped,) = on_auto(*case, "--peer-seconds=1")
        self.assertEqual(stopped["peer_tried"], "symmetric=too_slow default=too_slow")


class Dropin(SparseCase):
    def test_any_real_case_passes_both_phases(self) -> None:
        lines = on_dropin("gen:sphere:8x9x12", "gen:convdiff7:7")
        self.assertEqual([line["phase"] for line in lines], 2 * DROPIN_PHASES)
        for line in lines:
            self.assertIs(line["ok"], True)
            self.assertGreater(line["ms"], 0)

    def test_the_check_allows_for_the_rounding_of_the_values(self) -> None:
        for line in on_dropin("gen:sphere:4x120x900"):
            self.assertIs(line["ok"], True)
            self.assertGreater(line["error"], 1e-3)

    def test_a_spoiled_result_has_no_time(self) -> None:
        load, apply = on_dropin("gen:sphere:8x9x12", spoil="external_lu_solver")
        self.assert_wrong_and_untimed(load)
        self.assert_wrong_and_untimed(apply)

    def test_values_that_fp32_cannot_hold_are_left_out(self) -> None:
        for field, value in (("real", "1e60"), ("complex", "1 2")):
            with self.subTest(field):
                path = self.write("one.mtx", field, "1 1", f"1 1 {value}")
                self.assertEqual([line["status"] for line in on_dropin(path)], 2 * ["unsupported"])


@unittest.skipUnless(BENCH.with_name("axeb-bench-petsc.so").exists(), "needs PETSc")
class Ranks(BenchCase):
    def test_ranks_meet_petsc_after_the_threads(self) -> None:
        cases = only("gen:poisson7:11", "gen:convdiff7:7")
        lines = results(ROOT / "tests/mpirun.sh", 2, BENCH, "sparse", *cases)
        phases = ["setup", "apply", "spmv", "total", "ranks-cg", "ranks-bicgstab"]
        self.assertEqual([line["phase"] for line in lines], 2 * phases)
        unsymmetric_cg = lines.pop(-2)
        self.assertEqual(unsymmetric_cg["status"], "unsupported")
        for line in lines:
            self.assert_both_sides_passed(line)
        cg, bicgstab, unsymmetric = lines[4], lines[5], lines[-1]
        for line in (cg, bicgstab, unsymmetric):
            self.assertEqual((line["ranks"], line["threads"]), (2, 1))
            self.assertAlmostEqual(line["iterations"], line["peer_iterations"], delta=2)
        self.assertGreater(cg["iterations"], bicgstab["iterations"])
        self.assertRegex(cg["peer_tried"], r"^ilu=\S+ icc=\S+$")
        self.assertRegex(unsymmetric["peer_tried"], r"^ilu=\S+$")

    def test_a_spoiled_result_has_no_time(self) -> None:
        launch = [
            ROOT / "tests/mpirun.sh",
            2,
            "env",
            PRELOAD_SPOILER,
            "SPOIL=axeb_mpi_sparse_solve",
        ]
        options = ["sparse", "--phase=ranks-cg", *only("gen:poisson7:7")]
        (line,) = results(*launch, BENCH, *options, exit_code=1)
        self.assert_wrong_and_untimed(line)
        self.assertEqual(line["peer_status"], "ok")
