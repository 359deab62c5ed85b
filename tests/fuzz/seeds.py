"""The first inputs of each target, and words for the fuzzer to try."""

import gzip
import sys
import tarfile
import zipfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "cli"))

import samples as s
from market import text

HUGE = [str(2**bits - 1) for bits in (24, 31, 32, 57, 61, 63)]
NAMES = """
    coordinate array real complex integer pattern general symmetric skew-symmetric hermitian vector
    double e308 e-324 D+03 nan inf 1P 2X ES sep= #N/A path= size= True False >f2 <u8 |b1 <c16 <U3
    coords offsets _b .mtx .gz --grid --output cuda:
"""
WORDS = [
    *HUGE,
    *NAMES.split(),
    "\r\n",
    "\ufeff",
    "\u2212",
    "\xa0",
    "\uff11",
    "# name: ",
    "# type: ",
]


def market():
    values = {"real": " -1.5e-3", "complex": " 0.25 0", "integer": " 7", "pattern": ""}
    for field, v in values.items():
        for symmetry, count in ("general", 4), ("hermitian", 3), ("skew-symmetric", 1):
            yield text(
                f"coordinate {field} {symmetry}", "% a", "3 3 3", *[f"3 1{v}", f"2 1{v}"] * 2
            )
            yield text(f"coordinate {field} {symmetry}", "3 3 2", f"2 1{v}", f"3 2{v}")
            yield text(f"array {field} {symmetry}", "2 2", *[v] * count)
    yield "%%MatrixMarket vector coordinate real general\r3 1\r2.0e0 +1.0D+03"
    yield text("array real general", "12 1", *["1.2345678e+01"] * 12)[:-3]
    yield text("coordinate real general", f"2 2 {2**57 - 1}", "1 1 1")


def boeing():
    lower = [[1, 0], [2, 3]]
    for kind, rows in ("RUA", s.A), ("rra", s.WIDE), ("CUA", s.COMPLEX), ("psa", lower):
        yield s.boeing(kind, rows)
    yield s.boeing("RUA", s.A, "F X  1\n", s.cards("%11.4E", 3, s.B[0] * 2))
    pattern, values = s.boeing_columns(lower)
    yield s.boeing("RSA", lower, "M  2  3\n", pattern + s.cards("%11.4E", 3, values))
    for kind, count in ("RUE", 8), ("RSE", 6), ("RZE", 2):
        header = f"E\n3 1 1 1 0\n{kind} 3 2 4 {count}\n(3I2) (4I2) (1P,8(1X,F2.0))\n"
        yield f"{header} 1 3 5\n 3 1 2 3\n{s.cards('%3d', 8, range(count))}"


def npy():
    for kind in "<f8", ">f4", "<f2", "|b1", ">u2", "<i8":
        yield s.npy_of(s.WIDE, kind)
    yield s.npy_of(s.COMPLEX, "<c8", by_columns=True, version=2)
    yield s.npy([1, 2])


def arrays():
    yield s.csr_arrays(s.A) | {"b": s.npy(s.B[0])}
    yield {"A": s.npy_of(s.WIDE), "b": s.npy([1, 2])}
    yield s.scipy_arrays("csc", (2, 2), [1, 2], indices=[1, 0], indptr=[0, 2, 2])
    yield s.scipy_arrays("coo", (2, 2), [1, 2, 3], row=[1, 0, 1], col=[1, 0, 1])
    yield s.scipy_arrays("coo", (3,), [1, 2]) | {"coords": s.npy_of([[2, 0]], "<i8")}
    yield s.scipy_arrays("dia", (3, 3), s.npy_of(s.WIDE), offsets=[0, -1])
    block = s.npy([1, 2, 3, 4], shape=(1, 2, 2))
    yield s.scipy_arrays("bsr", (2, 4), block, indices=[1], indptr=[0, 1])


def npz():
    for named in arrays():
        yield b"PK".join(name.encode() + b"\0" + array for name, array in named.items())


def zips():
    for method in zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED:
        for flag in False, True:
            yield s.npz({"A": s.npy([1])}, method=method, piped=flag, zip64=not flag)
            yield s.npz(s.csr_arrays(s.WIDE), method=method, piped=flag, zip64=flag)
    yield s.zipped({"xl/a": b""})


def tar():
    a, b = text("coordinate real general", "1 1 1", "1 1 2"), s.npy([4])
    long = "a" * 101
    for form, members in [
        (tarfile.USTAR_FORMAT, [("a/a_b.npy", b), ("a/a.mtx", a)]),
        (tarfile.USTAR_FORMAT, [("a", None), ("a.mtx.gz", gzip.compress(a.encode(), mtime=0))]),
        (tarfile.GNU_FORMAT, [(long, a)]),
        (tarfile.PAX_FORMAT, [(long, a)]),
    ]:
        content = s.tarred(members, form).rstrip(b"\0")
        yield content + bytes(-len(content) % 512 + 512)


def petsc():
    for index, value in (">i4", ">f8"), (">i8", ">f4"), (">i4", ">c16"):
        vec = s.petsc_vec(s.B[0], index, value)
        yield from (s.petsc_mat(s.A, index, value) + vec, vec + vec)
        yield s.petsc_mat(s.WIDE, index, value, dense=True)
    yield s.petsc_mat([[1, 2, 5, 0], [2, 3, 0, 0], [0, 0, 4, 0], [0, 0, 0, 1]])


def table():
    yield from ("1 2\n3 4\n", "1.5,2\r\n3,4e1\r\n", "sep=;\n1,5;2\n", "1\t2\r3\t4", "4,1\n2,3\n")
    yield from ('Title\n"","a","b"\n"1",1,2\n"2",3,4\n', ",0,1\n0,1.0,2.0\n1,3.0,4.0\n")
    yield from ("(1+2j) 1 - 2i\n(1.0,2.0) 3j # c\n", "# name: A\n# type: matrix\n 1\n 2\n")
    yield from (
        "0,1\n1.5,2.5\n3.5,4.5\n",
        "x;1.234;\u22125\ny;1.234,5;NaN\n",
        "a b\n1 2 3\n2 3 4\n",
    )


def encoded(seeds):
    return [seed.encode() if isinstance(seed, str) else seed for seed in seeds]


def by_target():
    plain = {f.__name__: encoded(f()) for f in (market, boeing, npy, petsc, table, tar)}
    plain["zip"] = encoded(zips())
    few = [seed for seeds in plain.values() for seed in seeds[:2]]
    lines = [plain[name][k] for name in ("market", "table", "boeing") for k in (1, 5)]
    options = ["rtol\0001e-8", "device\0cuda:1", "method\0cg", "restart\00050", "profile\0on", "x"]
    commands = [
        "solve A B -o x --method=cg --rtol 1e-3 --grid 2x2 --json",
        "--quiet factor lu -- -A",
        "convert A B --sides --field=real",
        "help info",
        "devices --no-checks \xe9\u2028",
    ]
    kinds = "poisson5:3 poisson7:2 poisson27:2 convdiff7:2 sphere:3x4x5 mesh:9 random:2x3 flipped:3"
    return plain | {
        "npz": encoded(npz()),
        "any": [*few, gzip.compress(few[0], mtime=0), "1 2\n".encode("utf-16")],
        "packed": [bytes([how]) + seed for seed in few + lines for how in (0, 1, 2, 100)],
        "cut": [b"\2" + seed for seed in plain["market"] + plain["npy"] + plain["zip"]],
        "stretched": [
            *(bytes([min(seed.index(b"\n"), 255), 0, 40]) + seed for seed in lines),
            *(b"\0\3\x28" + seed for seed in (b"1 2\n3 4", b"1.5,2\n", b'"a",1\n')),
        ],
        "entries": [
            bytes([0, 100, 100, 64, 255, 0, 255, 0, 255, 0, 255, 0]),
            bytes([27, 200, 40, 255, 0, 9, 1, 60, 99, 255, 7]),
            bytes([20, 200, 200, 40, 255, 0, 255, 1, 60, 52, 255, 1]),
        ],
        "numbers": encoded(["-1.5e-3", "+.5D+308", "9007199254740993", "0." + "123456789" * 3]),
        "batch": [
            b"\x001 22 -1.5e-3\n 123456789\t4  +.25D+10 \r\n7 8 9007199254740993",
            b"\x0112 3 0.00012345678901234567 -4\n5 6 1e5 2.",
            b"\x022147483647 12345678\n1 1\r",
            b"\x031.1875607162844659e-01\n-7",
            b"\x041 2\n 3e4  5e-6",
        ],
        "generators": encoded(f"gen:{kind}" for kind in kinds.split()),
        "options": encoded(options),
        "arguments": encoded(command.replace(" ", "\0") for command in commands),
    }
