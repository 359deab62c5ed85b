"""Harwell-Boeing and Rutherford-Boeing files."""

from samples import (
    COMPLEX,
    WIDE,
    A,
    B,
    FormatTest,
    X,
    boeing,
    boeing_columns,
    cards,
    flat,
    transposed,
)

GOOD = boeing("RUA", A)


def column(form, lines, count):
    """A matrix of one full column, with the shortest header."""
    indices = cards("%2d", 40, range(1, count + 1))
    return (
        f"\n1 1 1 1\nrra {count} 1 {count}\n(2I2)(40I2){form}\n 1{count + 1:2}\n{indices}{lines}\n"
    )


def elements(kind, count, values):
    """One element on rows 3 and 1, and one on 2 and 3."""
    header = f"Elements\n3 1 1 1 0\n{kind} 3 2 4 {count}\n(3I2) (4I2) (8F3.0)\n"
    return f"{header} 1 3 5\n 3 1 2 3\n{cards('%3d', 8, values)}"


class Boeing(FormatTest):
    def test_every_type(self):
        lower = [[1, 0], [2, 3]]
        for kind, stored, meant in [
            ("RUA", A, A),
            ("rra", WIDE, WIDE),
            ("IRA", WIDE, WIDE),
            ("CUA", COMPLEX, COMPLEX),
            ("RSA", lower, [[1, 2], [2, 3]]),
            ("RHA", transposed(lower), [[1, 2], [2, 3]]),
            ("psa", lower, [[1, 1], [1, 1]]),
            ("RZA", [[0, 0], [2, 0]], [[0, -2], [2, 0]]),
            ("cha", [[1, 0], [2j, 3]], [[1, -2j], [2j, 3]]),
            ("CSA", [[1j, 0], [2j, 3]], [[1j, 2j], [2j, 3]]),
        ]:
            with self.subTest(kind):
                self.assert_reads(boeing(kind, stored), meant)

    def test_numbers_mean_what_they_do_in_fortran(self):
        for form, lines, values in [
            ("(1P,2D9.2)", " 1.50D+02-2.50d-01\n     12.5", [150, -0.25, 1.25]),
            ("(1p3e8.1)", " 1.5-120-2.5+100 .5E 01 ", [1.5e-120, -2.5e100, 5]),
            ("(-1P3F5.2)", "  125       2.5", [12.5, 0, 25]),
            ("(2(1X,ES10.2E3))", "  1.00E+001 -2.00E-001", [10, -0.2]),
            ("( 2X, 2G6.1 )", "  1.2345-6.789", [1.2345, -6.789]),
            ("(2E36.1)", f"{1.5:36}{2.5:36}00000010", [1.5, 2.5]),
            ("(3E9.2)", "1.00E+00 2.00E+00 3.00E+00".replace("E+00", "E+0"), [1, 2, 3]),
            ("(3E9.2)", "1.00E+00-2.00E-01-3.00E+00".replace("E+00", "E+0"), [1, -0.2, -3]),
        ]:
            with self.subTest(form):
                self.assert_reads(column(form, lines, len(values)), transposed([values]))

    def test_line_ends_and_padding_change_nothing(self):
        padded = "".join(f"{line:80}\n" for line in GOOD.splitlines())
        for content in GOOD.replace("\n", "\r\n"), padded + "\n", GOOD.rstrip(), "%%" + GOOD:
            self.assert_reads(content, A)
        self.assert_reads(column("(2E5.1)", " 1.5 2.5\n 3.5", 3).rstrip(), [[1.5], [2.5], [3.5]])

    def test_elements_are_summed(self):
        self.assert_reads(elements("RUE", 8, range(1, 9)), [[4, 0, 2], [0, 5, 7], [3, 6, 9]])
        self.assert_reads(elements("RSE", 6, range(1, 7)), [[3, 0, 2], [0, 4, 5], [2, 5, 7]])

    def test_right_hand_sides_full_and_sparse(self):
        full = cards("%11.4E", 3, flat(B))
        self.assert_sides_give(boeing("RUA", A, "F  2\n", full), X)
        self.assert_sides_give(boeing("RUA", A, "F X  2  0\n", full + full), X)
        pattern, values = boeing_columns([row[1:3] for row in A])
        sparse = boeing("RUA", A, f"M  2  {len(values)}\n", pattern + cards("%11.4E", 3, values))
        self.assert_sides_give(sparse, [[0, 1, 0, 0], [0, 0, 1, 0]])

    def test_faults_are_refused_with_line_and_cause(self):
        huge = "T\n1 1 1 1\nRUA 2000000000 2000000000 {}\n(2I2)(2I2)(2F2.0)\n 1 1\n"
        cases = [
            (":3: the file ends within its Harwell", "Title\n 3 1 1 1\nRUA 1 1 1 0\n"),
            (":2: the file ends within its Harwell", GOOD[: GOOD.index("RUA")]),
            (":2: the file ends within its Harwell", GOOD[: GOOD.index("9") + 5]),
            (':3: "XUA" is not a Harwell-Boeing type', boeing("XUA", A)),
            (":3: a symmetric matrix must be square", boeing("RSA", WIDE)),
            (":3: 2000000000 x 2000000000 is too large", huge.format(5)),
            (":5: the file ends before pointer 3 of 2000000001", huge.format(10**12)),
            (':4: the format of the indices, "(6A1)"', GOOD.replace("6I1", "6A1")),
            (":5: the first pointer is 0", GOOD.replace("  1  3  5", "  0  3  5")),
            (":5: the pointers decrease from 3 to 2", GOOD.replace("  1  3  5", "  1  3  2")),
            (":6: pointer 5 is 9", GOOD.replace("\n 10\n", "\n  9\n")),
            (":7: row 5 is outside the declared 4 x 4", GOOD.replace("122313", "122513")),
            (":7: a symmetric file holds one triangle", boeing("RSA", A)),
            ("skew-symmetric matrix must be zero", boeing("RZA", [[1]])),
            ("hermitian matrix must be real", boeing("CHA", [[1j]])),
            (':9: the value "NaN" is not', GOOD.replace("4.0000E+00", "       NaN")),
            (':9: the value "4.0E+999" overflows', GOOD.replace("4.0000E+00", "  4.0E+999")),
            (':7: the value "1 2 3" is not', column("(2F6.0)", "1 2 3", 2)),
            (":7: the line is longer than", column("(2E6.1)", "-1.0E+1-2.0E+1", 2)),
            (":11: the file ends within this line", GOOD[:-6]),
            (":10: the file ends before value 7 of 9", GOOD[:-34]),
            (':12: "1.0" follows', GOOD + "1.0\n"),
            ("the file ends before value 1 of 4", boeing("RUA", A, "F  1\n")),
            ("do not give the 7 values", elements("RUE", 7, range(7))),
            ("elemental pattern", elements("PSE", 0, [])),
            ("rectangular elemental", elements("RRE", 8, range(8))),
        ]
        self.assert_refused(cases)
