"""Usage: check_drift.py CC GFORTRAN

Fails if the Fortran modules and the C headers differ in a constant, in the layout of a structure,
or in a function.
"""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BINDING = ROOT / "bindings/fortran"
MIRROR = ["constants", "structs", "contexts", "dense", "sparse"]
MIRROR += ["grid_structs", "grids", "grid_sparse"]

NOT_BOUND = {
    "axeb_copy",  # Fortran programs have their own ways to a GPU
    "axeb_data_make_complex",  # the type of the caller's array says it
    "axeb_grid_attach",  # for layers under other programs, as is the next
    "axeb_swap_among_owners",
    "axeb_grid_create",  # reached through axeb_grid_create_fortran
    "axeb_set_watcher",  # for these two, a Fortran program has the monitor
    "axeb_solver_set_observer",
    "axeb_reset_options",  # for bindings whose options are arguments of each call
    "axeb_sparse_create",  # reached through axeb_sparse_create_as
    "axeb_local_part",  # these two are done in Fortran, where a view may have gaps
    "axeb_submatrix",
    "axeb_ungqr",  # second names
    "axeb_unmqr",
    "axeb_write_bytes",  # for the command's pictures, as is the next
    "axeb_write_bytes_check",
}

# Enough of MPI to read axeb_mpi.h.
MPI_H = "typedef int MPI_Comm;\n"


def run(folder, *command):
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def read_headers():
    text = "".join((ROOT / "include/axeb" / name).read_text() for name in ("axeb.h", "axeb_mpi.h"))
    watchers_types = r"typedef \w+ axeb_(stage|progress) \{.*?\} axeb_\1;"
    return re.sub(rf"/\*.*?\*/|{watchers_types}", "", text, flags=re.DOTALL)


def constants_of(header):
    """Pairs of names, in C and in Fortran."""
    for name, body in re.findall(r"enum (\w*) ?\{(.*?)\}", header, re.DOTALL):
        prefix = "AXEB_ROUTINE_" if name == "axeb_routine" else "AXEB_"
        for constant in re.findall(r"AXEB_(\w+)", body):
            yield "AXEB_" + constant, prefix + constant


def structures_of(header):
    for name, body in re.findall(r"typedef struct (\w+) \{(.*?)\}", header, re.DOTALL):
        plain = re.sub(r"\(\*(\w+)\)\(.*?\)", r"\1", body)
        yield name, re.findall(r"(\w+)(?:\[\d+\])?[,;]", plain)


def layout_programs(header, mirror):
    """One in each language, which print the same if all is well."""
    c, declarations, fortran = [], [], []

    def show(label, in_c, in_fortran):
        c.append(f'printf("{label} %lld\\n", (long long)({in_c}));')
        fortran.append(f'print "(a, 1x, i0)", "{label}", {in_fortran}')

    for in_c, in_fortran in constants_of(header):
        show(in_c, in_c, in_fortran)
    for name, members in structures_of(header):
        twin = name if f":: {name}\n" in mirror else name.replace("axeb_", "c_")
        v = f"a_{name}"
        declarations.append(f"type({twin}), target :: {v}")
        show(name, f"sizeof({name})", f"c_sizeof({v})")
        for m in members:
            fortran.append(f"p = c_loc({v}%{m}); q = c_loc({v})")
            show(f"{name}.{m} at", f"offsetof({name}, {m})", "transfer(p, n) - transfer(q, n)")
            show(f"{name}.{m} size", f"sizeof((({name} *)0)->{m})", f"sizeof({v}%{m})")
    start = ["#include <stdio.h>", "#include <axeb/axeb_mpi.h>", "int main(void) {"]
    opening = ["use axeb_c_grid_structs", "implicit none", "type(c_ptr) :: p, q"]
    lines = [mirror, *opening, "integer(c_intptr_t) :: n", *declarations, *fortran, "end", ""]
    return "\n".join([*start, *c, "}", ""]), "\n".join(lines)


def passing_of(declaration):
    """How an argument or a result travels."""
    if re.search(r"[*\[]|axeb_monitor|axeb_preconditioner", declaration):
        return "address"
    kind = declaration.replace("const ", "").split()[0]
    if kind in ("long", "int64_t", "size_t"):
        return "64 bits"
    if re.fullmatch("(axeb|c)_(axis|dense|distributed|format)", kind):
        return kind.split("_")[1]
    return kind if kind in ("void", "double") else "int"


def functions_of(text):
    """For each, how the result travels, and the name and the way of each argument."""
    found = {}
    pattern = r"^(?:AXEB_API )?(?!typedef)(\w[\w ]*[ *])(axeb_\w+) ?\(([^;]*)\);"
    for result, name, arguments in re.findall(pattern, text, re.MULTILINE):
        listed = [a.strip() for a in arguments.split(",") if a.strip() not in ("", "void")]
        named = [(re.findall(r"[a-z_]\w*", a)[-1], passing_of(a)) for a in listed]
        found[name] = passing_of(result), named
    return found


class Drift(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.header = read_headers()
        self.mirror = "".join((BINDING / "c" / f"{name}.f90").read_text() for name in MIRROR)

    def test_constants_and_structures_are_those_of_c(self):
        in_c, in_fortran = layout_programs(self.header, self.mirror)
        for name, text in ("mpi.h", MPI_H), ("c.c", in_c), ("f.f90", in_fortran):
            (self.folder / name).write_text(text)
        run(self.folder, CC, "-I.", f"-I{ROOT}/include", "c.c", "-o", "c")
        run(self.folder, FC, "-ffree-line-length-none", "f.f90", "-o", "f")
        expected = run(self.folder, "./c").splitlines()
        self.assertIn("axeb_csr.values at 56", expected)
        self.assertEqual(run(self.folder, "./f").splitlines(), expected)

    def test_functions_are_those_of_c(self):
        (self.folder / "f.f90").write_text(self.mirror)
        bound = functions_of(run(self.folder, FC, "-fsyntax-only", "-fc-prototypes", "f.f90"))
        declared = functions_of(self.header)
        self.assertEqual(len(declared), self.header.count("\nAXEB_API"))
        self.assertEqual(declared.keys() - bound.keys(), NOT_BOUND)
        for name, signature in bound.items():
            self.assertEqual(signature, declared[name], name)

    def test_each_function_is_called(self):
        wrappers = [path for path in BINDING.glob("*/*") if path.parent.name != "c"]
        words = set(re.findall(r"\w+", "".join(path.read_text() for path in wrappers)))
        bound = set(re.findall(r"(?:function|subroutine) (c_\w+)", self.mirror))
        self.assertEqual(bound - words, set())


if __name__ == "__main__":
    CC, FC = sys.argv[1:3]
    unittest.main(argv=sys.argv[:1])
