"""Tar archives such as those of the SuiteSparse collection, and every format through a pipe."""

import gzip
import itertools
import tarfile

from market import array_text
from samples import (
    A,
    B,
    FormatTest,
    X,
    boeing,
    csr_arrays,
    nonzeros,
    npy_of,
    npz,
    petsc_mat,
    tarred,
    transposed,
)

MATRIX, SIDES = array_text(*transposed(A)), array_text(*B)
INFINITE = array_text([float("inf")])


class Tar(FormatTest):
    def test_the_members_may_come_in_any_order(self):
        members = [("p/p.mtx", MATRIX), ("p/p_b.mtx", SIDES), ("p/p_x.mtx", INFINITE)]
        for order in itertools.permutations(members):
            self.assert_sides_give(gzip.compress(tarred(order)), X)

    def test_whatever_else_it_holds_is_passed_over(self):
        members = [
            ("./p_b", None),
            ("./p_b/._p_b.rb", b"\0\5\26\7"),
            ("./p_b/README.txt", "In MatrixMarket format.\n" * 20000),
            ("./p_b/p_b_coord_b.mtx", INFINITE),
            ("./p_b/p_b_b.mtx.gz", gzip.compress(SIDES.encode())),
            ("./p_b/p_b.rb", boeing("rua", A)),
            ("./p_b/p_b_names.txt", ""),
        ]
        self.assert_sides_give(tarred(members), X)

    def test_long_names_in_each_dialect(self):
        for form, stem in [
            (tarfile.USTAR_FORMAT, "d" * 120 + "/p"),
            (tarfile.GNU_FORMAT, "p" * 150),
            (tarfile.PAX_FORMAT, "é" * 150),
        ]:
            members = [(f"{stem}_b.mtx", SIDES), (f"{stem}.mtx", MATRIX)]
            self.assert_sides_give(tarred(members, form), X)

    def test_faults_are_refused(self):
        good = tarred([("p.mtx", MATRIX), ("p_b.mtx", SIDES)])
        cases = [
            ("several matrices: a.mtx, bb", tarred([("a.mtx", MATRIX), ("bb", petsc_mat(A))])),
            ("several matrices: p.mtx, p.rb", tarred([("p.mtx", MATRIX), ("p.rb", MATRIX)])),
            (", ...; pass one", tarred([(f"{k:050}", MATRIX) for k in range(30)])),
            ("holds no Matrix Market", tarred([("notes", "1 2\n")])),
            ("(p.mtx):1: ", tarred([("p_b.mtx", SIDES), ("p.mtx", "")])),
            ("(p_b.mtx):3: ", tarred([("p_b.mtx", INFINITE), ("p.mtx", MATRIX)])),
            ("p_b.mtx has 1 rows", tarred([("p_b.mtx", array_text([1])), ("p.mtx", MATRIX)])),
            ("(p.mtx) is cut short", good[:550]),
            ("cut short between two members", good[:1024]),
            ("fails its checksum", good.replace(b"p_b", b"q_b")),
            ("gzip data is cut short", gzip.compress(good)[:-4]),
        ]
        self.assert_refused(cases)


class Pipes(FormatTest):
    def test_every_format_may_come_gzipped_through_standard_input(self):
        archive = tarred([("a", npy_of(A))])
        for content in boeing("RUA", A).encode(), npz(csr_arrays(A)), petsc_mat(A), archive:
            text = gzip.compress(content).decode(errors="surrogateescape")
            self.assertEqual(self.load("-", input=text).nonzeros(), nonzeros(A))
