"""axeb solve on a grid of MPI ranks."""

import gzip
import shutil

from market import array_text, parse, relative_residual, text, transposed
from ranks import ALONE, NOTE_EXIT_CODE, OnRanks, needs_mpi
from support import AXEB, DEVICE, SOLVE_KEYS, DeviceTest, HostTest, strict_json
from systems import REPEATED_COLUMN, ZERO_COLUMN_2, random_columns
from test_qr import SolveTest


@needs_mpi
class Solving(OnRanks, DeviceTest):
    def test_a_generated_matrix_is_that_of_one_process(self):
        a, (b,) = self.load("gen:random:45"), random_columns(45, 1)
        arguments = "gen:random:45", self.write("b.mtx", array_text(b)), "-o", "x.mtx"
        report = self.solve(5, *arguments, "--grid=2x2", "--block=4", "--profile")
        self.assertLess(relative_residual(a, self.read("x.mtx").column(), b), 1e-12)
        self.assertLessEqual(SOLVE_KEYS, report.keys())
        self.assert_has(report, status="solved", ranks=4, grid="2x2", block=4, nnz=45 * 45)
        self.assertTrue(report["device"].startswith(DEVICE))
        self.assertTrue(report["transport"])
        self.assertGreater(report["seconds"]["communication"], 0)

    def test_a_gzipped_array_on_standard_input_with_complex_columns(self):
        a, b = array_text(*random_columns(23, 23)), random_columns(23, 3, complex_too=True)
        packed = gzip.compress(a.encode()).decode(errors="surrogateescape")
        arguments = "-", self.write("b.mtx", array_text(*b)), "--transpose", "-o", "-"
        result = self.mpirun(2, "solve", *arguments, "--grid=1x2", "--block=5", input=packed)
        x = parse(result.stdout)
        for j, column in enumerate(b):
            self.assertLess(relative_residual(transposed(parse(a)), x.column(j), column), 1e-12)
        self.assertEqual(result.stderr.count("2 of 2, as a 1x2 grid, blocks of 5"), 1)


@needs_mpi
class LeastSquares(OnRanks, SolveTest, DeviceTest):
    def test_a_tall_matrix_gets_a_tall_grid(self):
        files = self.write_system(random_columns(50, 9), random_columns(50, 3))
        self.assert_has(self.solve(3, *files, "-o", "x.mtx"), method="qr", grid="3x1")
        self.assert_as_lapack()

    def test_a_sparse_transpose_gives_the_least_norm_on_a_named_grid(self):
        _, b = self.write_system(random_columns(30, 11, complex_too=True), random_columns(11, 2))
        self.axeb("convert", "a.mtx", "s.mtx", "--layout=coordinate", "--device=cpu")
        report = self.solve(4, "s.mtx", b, "-o", "x.mtx", "--transpose", "--grid=2x2", "--block=4")
        self.assert_has(report, method="qr", grid="2x2")
        self.assert_as_lapack(transpose=True)


@needs_mpi
class Choices(OnRanks, HostTest):
    def test_the_default_b_gives_ones_on_a_grid_that_axeb_picks(self):
        name = self.write("a.mtx", array_text(*random_columns(19, 19, complex_too=True)))
        for flags in [], ["--transpose"]:
            report = self.solve(4, name, "-o", "x.mtx", "--block=3", *flags)
            self.assertEqual(report["ranks"], 4)
            self.assert_close(self.read("x.mtx").column(), 19 * [1], 1e-11)

    def test_lu_takes_a_sparse_matrix_also_where_ranks_hold_nothing(self):
        flags = "--method=lu", "--no-pivot", "--grid=3x1", "--block=16", "--transport=mpi"
        report = self.solve(3, "gen:convdiff7:3", "-o", "x.mtx", *flags)
        self.assert_has(report, method="lu", ranks=3, nnz=135, transport="mpi")
        self.assert_close(self.read("x.mtx").column(), 27 * [1], 1e-13)

    def test_the_other_commands_run_on_rank_0_alone(self):
        arguments = "convert", "gen:flipped:3", "-"
        self.assertEqual(self.mpirun(3, *arguments).stdout, self.axeb(*arguments).stdout)

    def test_a_doubtful_file_gets_one_warning(self):
        content = self.axeb("convert", "gen:poisson5:3", "-").stdout.rstrip()
        result = self.mpirun(2, "solve", self.write("a.mtx", content))
        self.assertRegex(result.stderr, r"\Aaxeb: warning: a.mtx: no line break.*\n\Z")

    def test_a_grid_of_one_needs_no_mpirun(self):
        report = self.json("solve", "gen:flipped:30", "--grid=1x1", "-o", "x.mtx", env=ALONE)
        self.assert_has(report, ranks=1, grid="1x1")
        self.assert_close(self.read("x.mtx").column(), 30 * [1], 1e-11)

    def test_ranks_work_alone_only_if_told_to(self):
        script = NOTE_EXIT_CODE.replace('"$@"', 'solve gen:random:1$OMPI_COMM_WORLD_RANK "$@"')
        result = self.mpirun(2, script=script, exit_code=2)
        self.assertIn("different arguments; with AXEB_MPI=off", result.stderr)
        result = self.mpirun(2, "--json", "--grid=1x1", script=script, env={"AXEB_MPI": "off"})
        lines = result.stdout.splitlines()
        self.assertEqual(sorted(strict_json(line)["rows"] for line in lines), [10, 11])


@needs_mpi
class Failures(OnRanks, HostTest):
    def test_each_ends_all_ranks_with_one_message(self):
        short = self.write("short.mtx", text("array real general", "1000000 1000000", "1", "2"))
        singular = self.write("singular.mtx", ZERO_COLUMN_2)
        huge = self.write("huge.mtx", array_text([1e308, 1], [1e308, 2]))
        repeated = self.write("repeated.mtx", array_text(*REPEATED_COLUMN))
        small = "gen:flipped:9"
        for exit_code, status, cause, *arguments in [
            (2, "bad_argument", 'not "2x"', small, "--grid=2x"),
            (2, "bad_argument", "only 3; start axeb with mpirun -np 4", small, "--grid=2x2"),
            (2, "bad_file", "short.mtx:4: the file ends after 2", short),
            (2, "bad_file", "absent.mtx", small, "absent.mtx"),
            (2, "non_finite", "the sum of row 1", huge, "--grid=1x2", "--block=1"),
            (1, "singular", "singular", singular, "--block=1"),
            (1, "rank_deficient", "column", repeated, "--block=1"),
            (1, "zero_pivot", "leave out --no-pivot", small, "--no-pivot", "--grid=2x1"),
            (3, "write_error", "absent/x.mtx", small, "-o", "absent/x.mtx"),
            (3, "out_of_memory", "this machine has", "gen:random:10000000"),
        ]:
            with self.subTest(cause):
                report = self.solve(3, *arguments, exit_code=exit_code)
                self.assertEqual(report["status"], status)
                self.assertIn(cause, report["message"])
                self.assertLessEqual(SOLVE_KEYS, report.keys())

    def test_a_fault_of_one_rank_is_told_by_rank_0(self):
        script = "[ $OMPI_COMM_WORLD_RANK = 0 ] || export AXEB_RTOL=tight; " + NOTE_EXIT_CODE
        result = self.mpirun(2, "solve", "gen:flipped:9", script=script, exit_code=2)
        self.assertRegex(result.stderr, "AXEB_RTOL.*rank 1")

    def test_the_launcher_of_another_mpi_is_found_out(self):
        env = {**ALONE, "OMPI_MCA_ess_singleton_isolated": "1", "PMI_SIZE": "4", "PMI_RANK": "2"}
        report = self.json("solve", "gen:flipped:9", env=env, exit_code=2)
        self.assertIn("4 ranks were started, but MPI finds only this one", report["message"])


class WithoutMpi(HostTest):
    def test_a_grid_is_refused_while_it_is_off(self):
        env = {"AXEB_MPI": "off"}
        report = self.json("solve", "gen:flipped:3", "--grid=1x2", env=env, exit_code=2)
        self.assertIn("AXEB_MPI is off", report["message"])

    def test_options_are_shown_and_taken_only_where_they_apply(self):
        solve, factor = (self.axeb(command, "--help").stdout for command in ("solve", "factor"))
        for option in "--grid", "--transport", "--message-bytes":
            self.assertIn(option, solve)
            self.assertNotIn(option, factor)
        self.assertNotIn("--no-checks", solve + factor)
        for command in ["solve", "gen:flipped:3"], ["factor", "lu", "gen:flipped:3", "-o", "f"]:
            for option in "--transport=mpi", "--message-bytes=64", "--no-checks":
                self.assertIn("does not apply", self.refusal(*command, option))

    def test_a_malformed_grid_is_refused(self):
        for grid in "2", "x2", "0x1", "2x0", "2x2x2", "-1x2", "2x+2", "2 x 2", "4294967297x1":
            self.assertIn(f'not "{grid}"', self.refusal("solve", "gen:flipped:3", f"--grid={grid}"))

    def test_a_build_without_it_says_so(self):
        for file in AXEB, AXEB.parent / "libaxeb.so.0":
            shutil.copy(file, self.folder)
        solve = self.folder / AXEB.name, "solve", "gen:flipped:3"
        self.assertEqual(self.json(program=solve)["status"], "solved")
        for flags, env in (["--grid=1x1"], {}), ([], {"OMPI_COMM_WORLD_SIZE": "2"}):
            report = self.json(*flags, program=solve, env=env, exit_code=3)
            self.assertIn("this build has no MPI", report["message"])
