"""Files that must be read, and files that must be refused."""

import gzip
import math
import random
import struct

from market import array_text, text
from support import HostTest

REAL = "coordinate real general"
CLEAN = text(REAL, "2 3 3", "1 1 1500.0", "2 1 -0.25", "2 3 4")
CLEAN_ENTRIES = {(0, 0): 1500, (1, 0): -0.25, (1, 2): 4}


class UntidyFiles(HostTest):
    def test_they_equal_the_clean_file(self):
        packed = gzip.compress(CLEAN.encode())
        variants = {
            "blank lines": "\n" + CLEAN.replace("\n", "\n \n\n"),
            "leading blanks": " \t" + CLEAN.replace("\n", "\n  "),
            "tabs": CLEAN.replace(" ", "\t"),
            "CRLF": CLEAN.replace("\n", "\r\n"),
            "CR": CLEAN.replace("\n", "\r"),
            "byte-order mark": "\ufeff" + CLEAN,
            "UTF-16": CLEAN.encode("utf-16"),
            "upper case": CLEAN.upper(),
            "lower case": CLEAN.lower(),
            "D exponent": CLEAN.replace("1500.0", "1.5D+03"),
            "many digits": CLEAN.replace("1500.0", "1.5" + "0" * 400 + "d3"),
            "signs and bare points": CLEAN.replace("-0.25", "-.25").replace(" 4", " +4."),
            "indices as reals": CLEAN.replace("2 3 4", "2.000e+00 3.0 4"),
            "long comment": CLEAN.replace("\n", "\n%" + "x" * 3_000_000 + "\n", 1),
            "comments among the data": CLEAN.replace("\n", " % note\n % more\n"),
            "no final newline": CLEAN.rstrip(),
            "unsorted duplicates": text(REAL, "2 3 4", "2 3 1", "2 1 -.25", "1 1 1500", "2 3 3"),
            "gzip under a plain name": packed,
            "gzip padded with zeros": packed + bytes(100),
            "two gzip members": b"".join(gzip.compress(s.encode()) for s in CLEAN.partition("00")),
        }
        for name, content in variants.items():
            with self.subTest(name):
                self.assertEqual(self.load(self.write("a.mtx", content)).entries, CLEAN_ENTRIES)

    def test_standard_input_may_be_plain_or_gzipped(self):
        for content in CLEAN, gzip.compress(CLEAN.encode()).decode(errors="surrogateescape"):
            self.assertEqual(self.load("-", input=content).entries, CLEAN_ENTRIES)

    def test_stored_zeros_stay(self):
        name = self.write("a.mtx", text(REAL, "2 2 3", "1 1 0", "2 2 1", "2 2 -1"))
        self.assertEqual(self.load(name).entries, {(0, 0): 0, (1, 1): 0})

    def test_one_triangle_gives_the_whole_and_the_diagonal_once(self):
        symmetric, hermitian = [5, 2, 2, 7], [5, 2 + 3j, 2 - 3j, 7]
        cases = [
            (symmetric, "coordinate real symmetric", "2 2 3", "1 1 5", "2 1 2", "2 2 7"),
            (symmetric, "coordinate real symmetric", "2 2 3", "1 1 5", "1 2 2", "2 2 7"),
            (symmetric, "array integer symmetric", "2 2", "5", "2", "7"),
            (hermitian, "coordinate complex hermitian", "2 2 3", "1 1 5 0", "1 2 2 -3", "2 2 7 0"),
            (hermitian, "array complex hermitian", "2 2", "5 0", "2 3", "7 0"),
            ([0, 2, -2, 0], "coordinate real skew-symmetric", "2 2 1", "2 1 2"),
            ([0, 2 + 1j, -2 - 1j, 0], "array complex skew-symmetric", "2 2", "2 1"),
            ([1, 1, 1, 0], "coordinate pattern symmetric", "2 2 2", "1 1", "2 1"),
        ]
        for by_columns, *lines in cases:
            with self.subTest(lines):
                a = self.load(self.write("a.mtx", text(*lines)))
                self.assertEqual(a.column(0) + a.column(1), by_columns)


class CutFiles(HostTest):
    def test_a_last_number_without_a_line_break_gets_a_warning(self):
        for content in CLEAN, text("coordinate pattern general", "1 12 1", "1 12"):
            name = self.write("a.mtx", content.rstrip())
            self.assertIn("warning: a.mtx: no line break", self.axeb("info", name).stderr)
            self.assertIn("may be cut short", self.json("solve", name)["warning"])
            self.assertEqual(self.axeb("info", name, "--quiet").stderr, "")
            for ending in "\n", " ", " % note", "\n% note":
                name = self.write("a.mtx", content.rstrip() + ending)
                self.assertEqual(self.axeb("info", name).stderr, "")

    def test_a_cut_value_among_those_of_a_fixed_format_is_refused(self):
        content = text("array real general", "3 1", *(f"{v:.6e}" for v in (1.5, -200, 3e-12)))
        self.assertEqual(self.load("-", input=content[:-1]).column(), [1.5, -200, 3e-12])
        for lost in range(2, 13):
            message = self.refusal("info", self.write("a.mtx", content[:-lost]))
            self.assertIn("a.mtx:5: the file ends within the last value", message)

    def test_the_shortest_digits_are_no_fixed_format(self):
        values = [1.23456e-05, 6.54321e-07, 4.0]
        self.assertEqual(self.load("-", input=array_text(values).rstrip()).column(), values)


class Numbers(HostTest):
    def assert_same_bits(self, found, expected):
        self.assertEqual(len(found), len(expected))
        wrong = [(f, e) for f, e in zip(found, expected) if f.hex() != e.hex()]
        self.assertEqual(wrong[:5], [])

    def test_decimals_round_to_the_nearest_double(self):
        """About one in 2000 of these is a case that rounding twice gets wrong."""
        rng = random.Random(1)
        words = [
            f"{rng.randrange(10 ** rng.randint(15, 21))}e{rng.randint(-30, 30)}"
            for _ in range(50000)
        ]
        words += ["9007199254740993", "0.000000000000000000000000125", "4.9e-324", "1e-999", "-0"]
        name = self.write("a.mtx", text("array real general", f"{len(words)} 1", *words))
        self.assert_same_bits(self.load(name).column(), [float(word) for word in words])

    def test_doubles_survive_writing(self):
        rng = random.Random(2)
        values = [v for v in struct.unpack("10000d", rng.randbytes(80000)) if math.isfinite(v)]
        values += [rng.uniform(-1, 1) * 10.0 ** rng.randint(-30, 30) for _ in range(30000)]
        for power in [10.0**k for k in range(-30, 31)] + [2.0**k for k in range(-1074, 1024)]:
            values += [math.nextafter(power, 0), power, math.nextafter(power, math.inf)]
        self.axeb("convert", self.write("a.mtx", array_text(values)), "b.mtx.gz")
        self.assert_same_bits(self.read("b.mtx.gz").column(), values)
        self.assert_same_bits(self.load("b.mtx.gz").column(), values)

    def test_short_numbers_stay_short(self):
        content = text(
            "array real general", "6 1", "0.1", "-12.5", "1000", "0.002", "1e-20", "3e25"
        )
        self.assertEqual(self.axeb("convert", "-", "-", input=content).stdout, content)


class BadFiles(HostTest):
    def test_each_is_refused_with_line_and_cause(self):
        cases = [
            (1, "empty", ""),
            (1, "not a Matrix Market file", CLEAN.replace("Market", "Markt")),
            (1, "not a Matrix Market file", "% note\n" + CLEAN),
            (1, 'unknown field "rael"', CLEAN.replace("real", "rael")),
            (1, "lacks the symmetry", CLEAN.replace(" general", "")),
            (1, "cannot be a pattern", text("array pattern general", "1 1")),
            (1, "before the line that gives its size", text(REAL)),
            (2, "negative", text(REAL, "2 -2 0")),
            (2, "before the number of entries", text(REAL, "2 2")),
            (2, "must be square", text("coordinate real symmetric", "2 3 0")),
            (4, "after 2 of the 3 entries", CLEAN.replace("2 3 4\n", "")),
            (6, "more entries than the 3", CLEAN + "1 2 1\n"),
            (5, "row 3 is outside the declared 2 x 3", CLEAN.replace("2 3 4", "3 3 4")),
            (5, "count from 1", CLEAN.replace("2 3 4", "2 0 4")),
            (5, "too large", CLEAN.replace("2 3 4", "18446744073709551617 3 4")),
            (5, "not a whole number", CLEAN.replace("2 3 4", "1.5 3 4")),
            (5, "ends before the value", CLEAN.replace("2 3 4", "2 3")),
            (5, 'unexpected "5"', CLEAN.replace("2 3 4", "2 3 4 5")),
            (3, '"NaN" is not finite', CLEAN.replace("1500.0", "NaN")),
            (3, '"-inf" is not finite', CLEAN.replace("1500.0", "-inf")),
            (3, "overflows", CLEAN.replace("1500.0", "1e309")),
            (3, "decimal point", CLEAN.replace("1500.0", "1500,5")),
            (3, r'"15\x000" is not a number', CLEAN.replace("1500.0", "15\x000")),
            (1, r'starts with "%%MatrixMarket\xc2\xa0', CLEAN.replace(" ", "\xa0")),
            (3, 'xxx..." is not a number', CLEAN.replace("1500.0", "x" * 100)),
            (3, "longer than", CLEAN.replace("1500.0", "1" * 300_000)),
            (3, "imaginary part", CLEAN.replace("real", "complex")),
            (4, "banner says integer", CLEAN.replace("real", "integer")),
            (4, "overflow when summed", text(REAL, "1 1 2", "1 1 1e308", "1 1 1e308")),
            (4, "one triangle", text("coordinate real symmetric", "2 2 2", "2 1 1", "1 2 1")),
            (3, "must be zero", text("coordinate real skew-symmetric", "1 1 1", "1 1 1")),
            (5, "must be real", text("array complex hermitian", "2 2", "1 0", "1 1", "1 1")),
        ]
        self.write("x.mtx", "earlier")
        for line, cause, content in cases:
            with self.subTest(cause):
                message = self.refusal("solve", self.write("a.mtx", content), "-o", "x.mtx")
                self.assertRegex(message, f"^axeb: a.mtx:{line}: ")
                self.assertIn(cause, message)
                self.assertEqual((self.folder / "x.mtx").read_text(), "earlier")

    def test_damaged_gzip_is_refused(self):
        packed = gzip.compress(CLEAN.encode())
        for cause, content in [
            ("cut short", packed[:-1]),
            ("cut short", packed[:30]),
            ("corrupt", packed[:-8] + bytes(4) + packed[-4:]),
            ("corrupt", packed + b"trailing text"),
        ]:
            self.assertIn(cause, self.refusal("info", self.write("a.mtx.gz", content)))

    def test_a_huge_header_is_refused_at_once(self):
        for form, sizes in [
            (REAL, "1000000000000 1000000000000 8"),
            (REAL, "10 10 1000000000000"),
            (REAL, "2000000000 2000000000 8"),
            (REAL, "2000000000 2000000000 1000000000000"),
            ("array real general", "1000000 1000000"),
            ("array real general", "2000000000 0"),
        ]:
            with self.subTest(sizes):
                entries = ["1 1 1" if form == REAL else "1"] * 8
                name = self.write("a.mtx", text(form, sizes, *entries))
                self.assertRegex(self.refusal("info", name, timeout=5), r"a\.mtx:(2|10): ")

    def test_what_cannot_be_opened_is_named(self):
        self.assertIn("absent.mtx: No such file", self.refusal("info", "absent.mtx"))
        self.assertIn("Is a directory", self.refusal("info", "."))
