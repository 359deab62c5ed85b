"""Dense matrices and vectors as plain text or CSV."""

import gzip
import random

from support import HostTest

ROWS = [[1.5, -2, 300], [4, 0.25, -6]]
CSV = "1.5,-2,300\n4,0.25,-6\n"
BLANKS, TABS = CSV.replace(",", " "), CSV.replace(",", "\t")
GERMAN = CSV.replace(",", ";").replace(".", ",")


class Tables(HostTest):
    def assert_all_read(self, expected, contents):
        for content in contents:
            with self.subTest(content[:60]):
                a = self.load(self.write("a", content))
                rows = [[a.entries[i, j] for j in range(a.cols)] for i in range(a.rows)]
                self.assertEqual(rows, expected)

    def test_any_delimiter_and_spelling(self):
        contents = [
            CSV,
            BLANKS,
            TABS,
            GERMAN,
            GERMAN.replace(";", "\t"),
            GERMAN.replace(";", " "),
            CSV.replace(",", ";"),
            CSV.replace(",", " , "),
            CSV.replace(",", ",\t"),
            "sep=|\n" + CSV.replace(",", "|"),
            '"1.5","-2","300"\n"4","0.25","-6"\n',
            '"1,5",-2,300\n4,"0,25",-6\n',
            "   1.5000000000000000       -2.0D+00   +3d2\n\t4.\t.25E0\t-6",
            "1.5\t-2\t300\n4 0.25 -6\n",
            CSV.replace("-", "\u2212"),
        ]
        self.assert_all_read(ROWS, contents)

    def test_any_encoding_and_line_end(self):
        contents = [
            "\ufeff" + CSV,
            ("Größe\t長さ\t\U0001f4cf\n" + TABS.replace("-", "\u2212")).encode("utf-16"),
            ("\ufeff" + TABS).encode("utf-16-be"),
            ("Größe;b;c\n" + GERMAN).encode("latin-1"),
            gzip.compress(CSV.encode("utf-16")),
            *(CSV.replace("\n", end) for end in ("\r\n", "\r", "\r\r\n")),
            BLANKS.replace("\n", "\r", 1),
        ]
        self.assert_all_read(ROWS, contents)

    def test_titles_headers_labels_and_empty_rows_are_passed_over(self):
        contents = [
            "a,b,c\n" + CSV,
            "Results of run 7\n\nx1,x2,x3\nm,kg,s\n" + CSV,
            "Table 1\n" + BLANKS,
            "Results, 2024\nx,y,z\n" + CSV,
            '"Loads; all, or ""most""";;\n;;\n' + GERMAN + ";;\n;;\n",
            "sep=;\n" + GERMAN,
            "# x y z\n" + BLANKS.replace("\n", " % note\n% more\n") + "# end\n",
            "# Created by Octave\n# name: A\n# type: matrix\n# rows: 2\n" + BLANKS + "\n\n",
            CSV.replace("\n", ",,\n,,,,\n"),
            ",,,\n,a,b,c\n,1.5,-2,300\n,4,0.25,-6\n",
            ",0,1,2\n0,1.5,-2,300\n1,4,0.25,-6\n",
            "\tcol 1\tcol 2\tcol 3\n7\t1.5\t-2\t300\n9\t4\t0.25\t-6\n",
            '"","V1","V2","V3"\n"1",1.5,-2,300\n"2",4,0.25,-6\n',
            '"V1" "V2" "V3"\n"1" 1.5 -2 300\n"2" 4 0.25 -6\n',
            "name,a,b,c\nrow 1,1.5,-2,300\nrow 2,4,0.25,-6\n",
            "r1 1.5 -2 300\nr2 4 0.25 -6\n",
        ]
        self.assert_all_read(ROWS, contents)

    def test_a_vector_is_one_column(self):
        contents = ["0\n1.5\n", "b\n0\n\n1.5", "sep=;\n0\n1,5\n", '0\n"1,5"\n', ",0\n0,0\n1,1.5\n"]
        contents += ["Load case 2\n0\n1.5\n", 'Title\n""\nb\n0\n1.5\n', "\uff10\n\uff11\uff0e5\n"]
        self.assert_all_read([[0], [1.5]], contents)

    def test_two_whole_columns_need_one_sign_that_they_are_two(self):
        tall = "4,1\n1,3\n2,5\n"
        contents = ["sep=,\n" + tall, "a,b\n" + tall, tall.replace(",", ", ", 1), tall[:-1] + ".0"]
        self.assert_all_read([[4, 1], [1, 3], [2, 5]], contents)

    def test_a_matrix_that_reads_in_two_ways_is_the_square_one(self):
        self.assert_all_read([[0, 1], [4, 3]], ["0,1\n4,3\n", "0,1\n0.0,1.0\n4.0,3e0\n"])
        self.assert_all_read([[1.5, 2], [4, 3]], ["0 1\n1.5 2.0\n4.0 3.0\n"])
        self.assert_all_read([[0, 1], [1.5, 2], [4, 3]], ["0 1\n1.5 2\n4 3\n"])

    def test_sides_that_read_in_two_ways_have_the_rows_of_the_matrix(self):
        self.write("a", "1 0\n0 1\n")
        for content, x in [
            ("3,4\n", [3, 4]),
            ("0\n1.5\n", [0, 1.5]),
            ("0\n1.5\n2.0\n", [1.5, 2]),
            ("0,1,2\n1.5,2.5,3.5\n", [0, 1.5]),
            ("0,1,2\n1.5,2.5,3.5\n4.5,5.5,6.5\n", [1.5, 4.5]),
        ]:
            with self.subTest(content):
                self.axeb("solve", "a", self.write("b", content), "-o", "x.mtx")
                self.assertEqual(list(self.read("x.mtx").column(0)), x)
        for cause, content in ("one number or two", "1,5\n2,25\n"), ("is 3 x 1", "0\n1.5\n2\n"):
            self.assertIn(cause, self.refusal("solve", "a", self.write("b", content)))

    def test_complex_values(self):
        contents = [
            " (1.0e+00+0.0e+00j)  (1.5e+00-2.0e+00j)\n (0+3j) (-4+-1j)\n",
            "1,1.5-2i\n3i,-4-1i\n",
            "1 + 0i   1.5 - 2i\n0 + 3i  -4 - 1i\n",
            " (1.0,0.0) (  1.5D0, -2.0)\n (0,3) (-4,-1)\n",
            "1;1,5-2i\n3j;-4-1,0i\n",
        ]
        self.assert_all_read([[1, 1.5 - 2j], [3j, -4 - 1j]], contents)

    def test_rows_may_be_many_or_longer_than_a_block(self):
        rng = random.Random(1)
        for m, n in (2, 30000), (3000, 3):
            rows = [[rng.uniform(-1, 1) for _ in range(n)] for _ in range(m)]
            self.assert_all_read(rows, ["\r".join(",".join(map(repr, row)) for row in rows)])

    def test_what_is_wrong_or_ambiguous_is_refused_with_line_and_cause(self):
        cases = [
            (1, "one number or two", "1,5\n2,25\n3,5\n"),
            (2, "one number or two", "b\n1,5\n3\n"),
            (2, "one number or two", "3\n1,5\n"),
            (1, "one number or two", "1,234.50\n2,000.25\n"),
            (2, "thousands separators", "1;2\n1.234,5;3\n"),
            (1, "thousands separators", "1 234;2\n5 678;3\n"),
            (1, "thousands separators", '"1,234,567",2\n3,4\n'),
            (1, "decimals or a thousands", "1.234;2\n3;45.000\n"),
            (2, "decimals or a thousands", '1,2\n"1,234",3\n'),
            (2, "mix points and commas", "1,5;2\n1.234;3\n"),
            (1, "pandas", "0,1,2\n" + CSV + "7,8,9\n"),
            (1, "pandas", "0 1 2\n1.5 2.0 3.0\n4.0 5.0 6.0\n"),
            (1, "pandas", "id,0,1\na,1.5,2\nb,3,4\n"),
            (2, "row numbers or data", "V1 V2\n1 1.5 2\n2 3.5 4\n"),
            (1, "labels or data", ";Title\n1,5;2\n3;4\n"),
            (3, "has 2 numbers, but line 1 has 3", CSV + "1,2\n"),
            (3, "has 4 numbers, but line 1 has 3", BLANKS + "1 2 3 4\n"),
            (3, "cell 2 is empty", CSV + "1,,3\n"),
            (3, "cell 3 is empty", CSV + "1,2,\n"),
            (1, "cell 2 is empty", "1\t\t3\n4\t\t6\n"),
            (1, "cell 1 is empty", ",2,3\n" + CSV),
            (2, "cell 3 is empty", "a,b,c\n1.5,2,\n3,4,\n"),
            (2, "cell 1 is empty", '1\n""\n3\n'),
            (3, '"total", is not a number', CSV + "total\n" + CSV),
            (3, "starts with the number 4", "a,1,2\nb,3,4\r4,5,6\n"),
            (1, '"1.O", is not a number', "1.O,2,3\n" + CSV),
            (1, '"x", is not a number', "x,2,3\n" + CSV),
            (1, '"x", is not a number', "1,x,y\n" + CSV),
            (1, '"l.5", is not a number', "l.5\n2\n"),
            (1, '"l.5e-01", is not a number', "l.5e-01\n2\n"),
            (2, '"1.5x", is not a number', "b\n1.5x\n2\n"),
            (1, "mixes text and numbers", "a,1\nnote\nb,3\nc,5\n"),
            (1, "mixes text and numbers", "about 1.5\n2\n"),
            (1, "mixes text and numbers", "3 kg\n2\n"),
            (2, "mixes text and numbers", "b\nabout 3\n2\n"),
            (1, '"(1,x)", is not a number', "(1,x) (3,4)\n(5,6) (7,8)\n"),
            (1, '"%", is not a number', "1 5 %\n2 6 %\n"),
            (1, '"%", is not a number', "1 5 % % of all\n2 6\n"),
            (1, '"(5)", is not a number', "(5)\n2\n"),
            (1, '"NaN", is not a finite', "NaN\n2\n"),
            (2, '"#DIV/0!", is not a finite', "1\n#DIV/0!\n2\n"),
            (2, '"1e999", is not a finite', "1\n1e999\n"),
            (1, "quote is not closed", '"two\nlines",b,c\n' + CSV),
            (2, "sparse form", "# name: A\n# type: sparse matrix\n1 1 4\n"),
            (3, "second variable", "# name: A\n1 2\n# name: B\n3 4\n"),
            (1, "no row of numbers", "Dear reader,\nthere are no numbers here.\n"),
            (1, "within 100 lines", "words\n" * 200 + CSV),
            (1, "not text", b"\x7fELF\2\1\1\0\0"),
            (2, "empty", "# only\n\n"),
            (2, "longer than 67108863", gzip.compress(b"1\n") + gzip.compress(b"1 " * 2**20) * 40),
        ]
        for line, cause, content in cases:
            with self.subTest(content[:60]):
                message = self.refusal("info", self.write("a.csv", content))
                self.assertRegex(message, f"^axeb: a.csv:{line}: ")
                self.assertIn(cause, message)
