"""The files of NumPy, SciPy and PETSc, and those of other programs that are not read."""

import bz2
import gzip
import lzma
import math
import zipfile

from samples import (
    COMPLEX,
    WIDE,
    A,
    B,
    FormatTest,
    X,
    compressed,
    csr_arrays,
    flat,
    npy,
    npy_of,
    npz,
    pack,
    parse_npy,
    petsc_mat,
    petsc_vec,
    scipy_arrays,
    transposed,
    zipped,
)


class Npy(FormatTest):
    def test_every_type_and_order(self):
        for kind, rows in [
            ("|b1", [[1, 0, 1]]),
            ("|i1", [[-128, 127]]),
            (">i2", [[-300, 2]]),
            ("<i4", [[-70000, 2]]),
            (">i8", [[-(2**40), 2]]),
            ("<u2", [[65535, 2]]),
            ("<u8", [[2**63, 2]]),
            ("<f2", [[-1.5, 2**-24, 65504]]),
            (">f4", A),
            ("<f8", WIDE),
            (">f8", [[i + j / 7 for j in range(3)] for i in range(35)]),
            ("<c8", COMPLEX),
            (">c16", COMPLEX),
        ]:
            with self.subTest(kind):
                self.assert_reads(npy_of(rows, kind), rows)
        self.assert_reads(npy_of(WIDE, by_columns=True, version=2), WIDE)
        self.assert_reads(npy([1, 2, 3], version=3), [[1], [2], [3]])

    def test_faults_are_refused(self):
        cases = [
            ("Python objects", npy(b"", "|O", (1,))),
            ("named fields", npy(b"", [("x", "<f8")], (0,))),
            ("'<U1', which is not a number", npy(b"a\0\0\0", "<U1", (1,))),
            ("depends on the machine", npy(bytes(16), "<f16", (1,))),
            ("3 dimensions", npy([1, 2], shape=(1, 2, 1))),
            ("row 1, column 0, counted from 0, is not finite", npy([1, math.nan])),
            ("after 16 of the 8000000000000 bytes", npy([1, 2], shape=(10**6, 10**6))),
            ("damaged or too large", npy([1], shape=(2**40, 2**40))),
            ("too large for 0 entries", npy([], shape=(2**30, 0))),
            ("cut short", npy([1])[:30]),
            ("version 4", npy([1], version=4)),
            ("follow the array", npy([1]) + npy([2])),
        ]
        self.assert_refused(cases)


class Npz(FormatTest):
    def test_every_sparse_format(self):
        indptr, indices, data = compressed(transposed(WIDE))
        places = {"row": [1, 0, 1, 0, 1], "col": [2, 2, 1, 0, 2]}
        coo = scipy_arrays("coo", (2, 3), [1, 2, 3, 1, 3], **places)
        blocks = npy([1, 0, 2, 0, 3, 4], shape=(2, 1, 3))
        diagonals = npy_of([[9, 9, 2], [1, 3, 9], [9, 0, 4]], by_columns=True)
        for arrays in [
            csr_arrays(WIDE),
            {**csr_arrays(WIDE), "format": npy("csr".encode("utf-32-le"), "<U3", ())},
            scipy_arrays("csc", (2, 3), data, indices=indices, indptr=indptr),
            coo,
            {**coo, "row": None, "col": None, "coords": npy_of(list(places.values()), "<i8")},
            scipy_arrays("bsr", (2, 3), blocks, indices=[0, 0], indptr=[0, 1, 2]),
            scipy_arrays("dia", (2, 3), diagonals, offsets=[2, 0, 1]),
        ]:
            with self.subTest(list(arrays)):
                self.assert_reads(npz(arrays), WIDE)
        vector = scipy_arrays("csr", (3,), [7], indices=[1], indptr=[0, 1])
        self.assert_reads(npz(vector), [[0], [7], [0]])

    def test_long_coo_arrays_in_any_archive(self):
        count = 70000
        places = {"row": [0, 1] * (count // 2), "col": [2, 0] * (count // 2)}
        coo = scipy_arrays("coo", (2, 3), [0.5] * count, **places)
        sums = [[0, 0, count / 4], [count / 4, 0, 0]]
        for content in [
            npz(coo),
            npz(coo, method=zipfile.ZIP_DEFLATED),
            npz(coo, method=zipfile.ZIP_DEFLATED, zip64=False),
            npz(coo, piped=True),
            npz({"data": None, **coo}),
            npz({**coo, "row": npy(places["row"], ">i8")}, piped=True),
        ]:
            self.assert_reads(content, sums)
        self.assert_reads(npz({"row": coo["row"], "A": npy_of(WIDE)}), WIDE)

        good, halves = npz(coo), pack("<f8", [0.5] * 9)
        far = {**coo, "col": npy([*places["col"][1:], 2**32], "<i8")}
        cases = [
            ("entry 69999 is in row 1, column 4294967296", npz(far)),
            ("entry 69999 is in row 1, column 4294967296", npz(far, piped=True)),
            ("after 559999 of the 560000 bytes", npz({**coo, "data": coo["data"][:-1]})),
            ("1 bytes follow the array", npz({**coo, "row": coo["row"] + b"x"})),
            ("(data.npy): the data is corrupt", good.replace(halves, bytes(72), 1)),
            ("(data.npy): the archive is cut short", good[:-1000]),
        ]
        self.assert_refused(cases)

    def test_every_way_to_zip_more_than_a_buffer(self):
        values = [math.sin(k) for k in range(40000)]
        arrays = {"A": npy(values), "notes": npy(b"hi", "|S2", ())}
        for method in zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED:
            for zip64, piped in (True, False), (True, True), (False, True):
                content = npz(arrays, method=method, zip64=zip64, piped=piped)
                self.axeb("convert", self.write("a", content), "a.npy")
                _, items = parse_npy((self.folder / "a.npy").read_bytes())
                self.assertEqual(items, pack("<f8", values))

    def test_one_array_is_the_matrix_and_b_the_sides(self):
        self.assert_reads(npz({"arr_0": npy_of(WIDE)}), WIDE)
        self.assert_sides_give(npz({"b": npy_of(transposed(B)), "A": npy_of(A)}), X)
        self.assert_sides_give(npz({**csr_arrays(A), "b": npy(B[1])}), X[1:])

    def test_faults_are_refused(self):
        def changed(**indices):
            arrays = {name: items and npy(items, "<i8") for name, items in indices.items()}
            return npz({**csr_arrays(WIDE), **arrays})

        good = changed()
        cases = [
            ("indptr decreases at item 2", changed(indptr=[0, 3, 2])),
            ("indptr starts at 1", changed(indptr=[1, 2, 4])),
            ("beyond the 4 indices", changed(indptr=[0, 2, 5])),
            ("indptr has 2 items", changed(indptr=[0, 4])),
            ("entry 3 is in row 1, column 3", changed(indices=[0, 2, 1, 3])),
            ("column -1", changed(indices=[0, 2, 1, -1])),
            ("too large for 4 entries", changed(shape=[2, 2**30])),
            ("3 dimensions", changed(shape=[2, 3, 1])),
            ('lacks the array "format"', changed(format=None)),
            ("must hold integers", npz({**csr_arrays(WIDE), "indices": npy([0, 2, 1, 2])})),
            ("none of csr", npz(scipy_arrays("lil", (1, 1), [1]))),
            ("not finite", npz(scipy_arrays("coo", (1, 1), [1e308] * 2, row=[0, 0], col=[0, 0]))),
            ("(data.npy): the data is corrupt", good.replace(pack("<f8", [3]), pack("<f8", [5]))),
            ("(data.npy): the archive is cut short", good[: good.index(pack("<f8", [3]))]),
            ("after its last member", good[: good.index(b"PK\1\2")]),
            ("after its last member", good[:-1]),
            ("arrays arr_0, arr_1; name the matrix A", npz({"arr_0": npy([1]), "arr_1": npy([1])})),
            ("b has 1 rows, but the matrix has 4", npz({"A": npy_of(A), "b": npy([1])})),
            ("method 12", npz({"A": npy([1])}, method=zipfile.ZIP_BZIP2)),
        ]
        self.assert_refused(cases)


class Petsc(FormatTest):
    def test_the_sizes_tell_how_petsc_was_built(self):
        for index in ">i4", ">i8":
            for value, rows in (">f4", WIDE), (">f8", WIDE), (">c16", COMPLEX):
                with self.subTest(index=index, value=value):
                    self.assert_reads(petsc_mat(rows, index, value), rows)
                    self.assert_reads(petsc_mat(rows, index, value, dense=True), rows)
                    vecs = b"".join(petsc_vec(row, index, value) for row in rows)
                    self.assert_reads(vecs, transposed(rows))

    def test_vecs_after_a_mat_are_its_sides(self):
        for build in (">i4", ">f8"), (">i8", ">f4"), (">i4", ">c16"):
            self.assert_sides_give(
                petsc_mat(A, *build) + b"".join(petsc_vec(b, *build) for b in B), X
            )

    def test_a_vec_is_not_taken_for_imaginary_parts(self):
        rows = [[2, 1], [0, 4]]  # its three values and a Vec are as long as three complex ones
        self.assert_sides_give(petsc_mat(rows) + petsc_vec([4, 8]), [[1, 2]])

    def test_a_mat_that_may_be_sbaij_gets_a_warning(self):
        blocks = [[4, 1, 2, 3], [1, 5, 6, 7], [0, 0, 8, 9], [0, 0, 9, 1]]
        for rows, is_doubtful in [
            ([[2, 1], [0, 4]], True),
            (blocks, True),
            (transposed(blocks), False),
            ([[2, 0], [0, 4]], False),
            ([[2, 1], [1, 4]], False),
            (A, False),
            (WIDE, False),
        ]:
            warning = self.axeb("info", self.write("a.mtx", petsc_mat(rows))).stderr
            self.assertEqual("SBAIJ" in warning, is_doubtful, rows)

    def test_noise_in_doubles_is_not_taken_for_imaginary_parts(self):
        values = [math.sin(k) for k in range(1, 200)]
        self.assert_reads(petsc_vec(values), transposed([values]))

    def test_faults_are_refused(self):
        def mat(*integers):
            return pack(">i4", [1211216, *integers]) + pack(">f8", [1])

        def quadruples(*starts):
            values = bytes.fromhex("".join(start.ljust(32, "0") for start in starts))
            return pack(">i4", [1211214, len(starts)]) + values

        pairs = [complex(k, math.sin(k)) for k in range(40)]
        cases = [
            ("single-precision complex", petsc_vec(pairs, value=">c8")),
            ("single-precision complex", petsc_vec([1e12 * z for z in pairs], value=">c8")),
            ("quadruple", quadruples("4001", "bfff")),  # 4 and -1
            ("single-precision complex", petsc_vec([z.imag for z in pairs], value=">c8")),
            ("quadruple", quadruples("4080" + "5" * 28)),
            ("half of its values", petsc_mat(A)[: -4 * 9]),
            ("half of its values", petsc_vec([z.imag for z in pairs])[: -4 * 40]),
            ("cut short or damaged", petsc_mat(A)[:-8]),
            ("Vec 1 is cut short", petsc_mat(A) + petsc_vec(B[0])[:-8]),
            ("Vec 1 has 1 rows, but the Mat has 4", petsc_mat(A) + petsc_vec([1])),
            ("a Mat follows", petsc_mat(A) * 2),
            ("class 1211218", pack(">i4", [1211218, 1, 0])),
            ("bytes of the row lengths", mat(2 * 10**9, 2 * 10**9, 2 * 10**9)),
            ("negative", mat(-1, 1, 1)),
            ("row 0, counted from 0, has the length 2", mat(1, 1, 1, 2, 0)),
            ("the rows hold 0 of the 1", mat(1, 1, 1, 0, 0)),
            ("entry 0 is in row 0, column 1", mat(1, 1, 1, 1, 1)),
            ("not finite", petsc_mat([[math.inf]])),
        ]
        self.assert_refused(cases)


class Foreign(FormatTest):
    def test_each_is_named(self):
        cases = [
            ("MATLAB", b"MATLAB 5.0 MAT-file, Platform: GLNXA64".ljust(128) + bytes(8)),
            ("HDF5", b"\x89HDF\r\n\x1a\n" + bytes(99)),
            ("xlsx", zipped({"[Content_Types].xml": b"<Types/>"}, method=zipfile.ZIP_DEFLATED)),
            ("zip archive holds b.mtx", zipped({"b.mtx": b"%%MatrixMarket"}, piped=True)),
            ("zip archive is empty", zipped({})),
            ("xz", lzma.compress(b"1", preset=0)),
            ("bzip2", bz2.compress(b"1")),
            ("zstd", b"\x28\xb5\x2f\xfd\x04\x58"),
            ("gzipped twice", gzip.compress(gzip.compress(b"1"))),
        ]
        self.assert_refused(cases)


class Writing(FormatTest):
    def convert(self, content, name):
        self.axeb("convert", self.write("a", content), name)
        return (self.folder / name).read_bytes()

    def test_npy_holds_the_dense_matrix_and_a_column_as_a_vector(self):
        for content, kind, shape, items in [
            (npz(csr_arrays(WIDE)), "<f8", (2, 3), flat(transposed(WIDE))),
            (npy_of(COMPLEX, "<c16"), "<c16", (2, 2), flat(transposed(COMPLEX))),
            (npy([0.1, -0.0]), "<f8", (2,), [0.1, -0.0]),
        ]:
            header = {"descr": kind, "fortran_order": len(shape) == 2, "shape": shape}
            self.assertEqual(parse_npy(self.convert(content, "b.npy")), (header, pack(kind, items)))

    def test_npz_holds_what_scipy_saves(self):
        self.assert_reads(self.convert(petsc_mat(A), "b.npz"), A)
        with zipfile.ZipFile(self.folder / "b.npz") as archive:
            found = {name[:-4]: parse_npy(archive.read(name))[1] for name in archive.namelist()}
        indptr, indices, data = compressed(A)
        expected = {"indptr": pack("<i8", indptr), "indices": pack("<i4", indices)}
        expected.update(format=b"csr", shape=pack("<i8", [4, 4]), data=pack("<f8", data))
        self.assertEqual(found, expected)

    def test_tables_read_back_exactly(self):
        self.assertEqual(
            self.convert(npy_of([[1, 5], [2, 1e30]]), "b.csv"), b"1.0,5.0\n2.0,1.0e30\n"
        )
        rows = [[1 / 3, -2e-300j, 0], [5e-324 - 1j, 1, 1e22 + 0.1j]]
        for name, separator in ("b.csv.gz", ","), ("b.txt.gz", " "):
            content = self.convert(npy_of(rows, "<c16"), name)
            lines = gzip.decompress(content).decode().splitlines()
            self.assertEqual([list(map(complex, line.split(separator))) for line in lines], rows)
            self.assert_reads(content, rows)

    def test_a_table_cannot_be_empty(self):
        self.assertIn("0 x 1", self.refusal("convert", self.write("a", npy([])), "b.csv"))
        self.assertEqual(self.files(), ["a"])
