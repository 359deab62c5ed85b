"""Files in the formats of other programs, made from those formats' descriptions."""

import ast
import io
import struct
import tarfile
import zipfile

from support import HostTest

# Not symmetric, with an empty place in each row, and exact in half precision.
A = [[4, 0, -1.5, 0], [0.25, 3, 0, 0], [0, -2, 5, 1], [0, 0, 0.5, 6]]
X = [[1, 2, 3, 4], [-1, 0.5, 2, 8]]
WIDE = [[1, 0, 2], [0, 3, 4]]
COMPLEX = [[1 + 2j, 0], [-3j, 4.5]]


def times(rows, x):
    return [sum(a * xj for a, xj in zip(row, x)) for row in rows]


B = [times(A, x) for x in X]


def nonzeros(rows):
    return {(i, j): a for i, row in enumerate(rows) for j, a in enumerate(row) if a}


def transposed(rows):
    return [list(column) for column in zip(*rows)]


def flat(rows):
    return [a for row in rows for a in row]


def compressed(rows, base=0):
    """The offsets, indices and values of CSR."""
    offsets = [base + len(nonzeros(rows[:i])) for i in range(len(rows) + 1)]
    return offsets, [base + j for _, j in nonzeros(rows)], list(nonzeros(rows).values())


CODES = {"b1": "?", "f2": "e", "f4": "f", "f8": "d", "c8": "f", "c16": "d"}
CODES.update(zip(["i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8"], "bhiqBHIQ"))


def pack(kind, values):
    """`kind` is NumPy's, such as "<f8"."""
    if kind[1] == "c":
        values = flat((complex(v).real, complex(v).imag) for v in values)
    return struct.pack(f"{kind[0].replace('|', '<')}{len(values)}{CODES[kind[1:]]}", *values)


def npy(items, kind="<f8", shape=None, by_columns=False, version=1):
    shape = (len(items),) if shape is None else shape
    header = repr({"descr": kind, "fortran_order": by_columns, "shape": shape}).encode() + b"\n"
    start = b"\x93NUMPY" + bytes([version, 0]) + len(header).to_bytes(min(2 * version, 4), "little")
    return start + header + (items if isinstance(items, bytes) else pack(kind, items))


def npy_of(rows, kind="<f8", by_columns=False, **options):
    items = flat(transposed(rows) if by_columns else rows)
    return npy(items, kind, (len(rows), len(rows[0])), by_columns, **options)


def parse_npy(content):
    """The header, and the bytes of the items."""
    end = 10 + int.from_bytes(content[8:10], "little")
    assert content[:8] == b"\x93NUMPY\1\0" and end % 64 == 0
    return ast.literal_eval(content[10:end].decode()), content[end:]


class Pipe(io.BytesIO):
    def seek(self, *_):
        raise OSError


def zipped(members, method=zipfile.ZIP_STORED, zip64=True, piped=False):
    file = Pipe() if piped else io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in members.items():
            with archive.open(name, "w", force_zip64=zip64) as member:
                member.write(content)
    return file.getvalue()


def npz(arrays, **options):
    return zipped({f"{name}.npy": a for name, a in arrays.items() if a is not None}, **options)


def scipy_arrays(form, shape, data, **indices):
    arrays = {name: npy(items, "<i4") for name, items in indices.items()}
    arrays.update(format=npy(form.encode(), "|S3", ()), shape=npy(shape, "<i8"))
    return {**arrays, "data": data if isinstance(data, bytes) else npy(data)}


def csr_arrays(rows):
    indptr, indices, data = compressed(rows)
    return scipy_arrays("csr", (len(rows), len(rows[0])), data, indices=indices, indptr=indptr)


def petsc_mat(rows, index=">i4", value=">f8", dense=False):
    _, columns, values = compressed(rows)
    header = [1211216, len(rows), len(rows[0]), -1 if dense else len(values)]
    pattern = [] if dense else [len(nonzeros([row])) for row in rows] + columns
    return pack(index, header + pattern) + pack(value, flat(rows) if dense else values)


def petsc_vec(values, index=">i4", value=">f8"):
    return pack(index, [1211214, len(values)]) + pack(value, values)


def tarred(members, form=tarfile.USTAR_FORMAT):
    """A content of None makes a folder."""
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w", format=form) as archive:
        for name, content in members:
            info = tarfile.TarInfo(name)
            data = content.encode() if isinstance(content, str) else content or b""
            info.size, info.type = len(data), tarfile.DIRTYPE if content is None else info.type
            archive.addfile(info, io.BytesIO(data))
    return file.getvalue()


def cards(form, per_line, values):
    lines = (values[k : k + per_line] for k in range(0, len(values), per_line))
    return "".join("".join(form % value for value in line) + "\n" for line in lines)


def boeing_columns(rows):
    pointers, indices, values = compressed(transposed(rows), base=1)
    return cards("%3d", 4, pointers) + cards("%1d", 6, indices), values


def boeing(kind, rows, sides="", side_cards=""):
    """Neighbouring indices touch, and so do negative values."""
    pattern, values = boeing_columns(rows)
    sizes = cards("%14d", 4, [len(rows), len(rows[0]), len(values), 0])
    if kind[0] in "Cc":
        values = flat((complex(v).real, complex(v).imag) for v in values)
    counts = cards("%14d", 5, [9, 2, 2, 3] + ([2 * bool(sides)] if kind.isupper() else []))
    formats = f"{'(4I3)':16}{'(6I1)':16}{'(3E11.4)':20}{'(3E11.4)' if sides else ''}\n"
    header = f"{'A title':72}KEY\n{counts}{kind:14}{sizes}{formats}{sides}"
    return header + pattern + ("" if kind[0] in "Pp" else cards("%11.4E", 3, values)) + side_cards


class FormatTest(HostTest):
    """The files' names mislead on purpose."""

    def assert_reads(self, content, rows):
        a = self.load(self.write("a.mtx", content))
        self.assertEqual((a.rows, a.cols, a.nonzeros()), (len(rows), len(rows[0]), nonzeros(rows)))

    def assert_sides_give(self, content, solutions):
        self.axeb("solve", self.write("a.mtx", content), "--method=lu", "-o", "x.mtx")
        x = self.read("x.mtx")
        self.assert_close(flat(x.column(j) for j in range(x.cols)), flat(solutions), 1e-13)

    def assert_refused(self, cases):
        for cause, content in cases:
            with self.subTest(cause):
                message = self.refusal("info", self.write("a.mtx", content))
                self.assertIn("a.mtx", message)
                self.assertIn(cause, message)
