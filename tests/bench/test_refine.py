"""`axeb-bench refine`."""

from __future__ import annotations

from running import BENCH, PRELOAD_SPOILER, BenchCase, results


class Refine(BenchCase):
    def test_only_the_ill_conditioned_phase_falls_back(self) -> None:
        lines = results(BENCH, "refine", "--case=d:601")
        lines += results(BENCH, "refine", "--case=z:200", "--phase=total")
        self.assertEqual(
            [(line["case"], line["phase"], line["peer"], line["fell_back"]) for line in lines],
            [
                ("d:601", "total", "OpenBLAS", 0),
                ("d:601", "fallback", "axeb_dense_solve", 1),
                ("z:200", "total", "OpenBLAS", 0),
            ],
        )
        for line in lines:
            self.assert_both_sides_passed(line)
            self.assertEqual(line["factor_precision"], "double" if line["fell_back"] else "single")

    def test_single_precision_has_no_result(self) -> None:
        (line,) = results(BENCH, "refine", "--case=s:50", "--phase=total")
        self.assertEqual((line["ok"], line["status"]), (None, "unsupported"))

    def test_each_fault_of_a_result_takes_its_time_away(self) -> None:
        for fault, phase in (("x_is_a_little_off", "total"), ("never_refines", "fallback")):
            with self.subTest(fault):
                launch = ["env", PRELOAD_SPOILER, f"SPOIL={fault}", BENCH, "refine"]
                (line,) = results(*launch, "--case=d:601", "--phase", phase, exit_code=1)
                self.assert_wrong_and_untimed(line)
                self.assertEqual(line["peer_status"], "ok")
