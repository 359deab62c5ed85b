! The module `axeb_mpi`, which includes `axeb`. Compile axeb.F90 first. Neither needs MPI's modules.

#include "c/grid_structs.f90"
#include "c/grids.f90"
#include "c/grid_sparse.f90"

#include "mpi/grids.f90"
#include "mpi/distributed.f90"
#include "mpi/moves.f90"
#include "mpi/dense.f90"
#include "mpi/sparse.f90"
#include "mpi/solvers.f90"
#include "mpi/files.f90"

#include "typed/lasting.F90"

module axeb_f_grid_float
  use axeb_f_float, only: view, export_values, axeb_view_of
#define ELEMENT real(c_float)
#include "typed/grid_scalars.F90"
end module

module axeb_f_grid_double
  use axeb_f_double, only: view, export_values, axeb_view_of
#define ELEMENT real(c_double)
#include "typed/grid_scalars.F90"
end module

module axeb_f_grid_complex_float
  use axeb_f_complex_float, only: view, export_values, axeb_view_of
#define ELEMENT complex(c_float)
#include "typed/grid_scalars.F90"
end module

module axeb_f_grid_complex_double
  use axeb_f_complex_double, only: view, export_values, axeb_view_of
#define ELEMENT complex(c_double)
#include "typed/grid_scalars.F90"
end module

module axeb_mpi
  use axeb
  use axeb_f_distributed
  use axeb_f_grid_dense
  use axeb_f_grid_files
  use axeb_f_grid_moves
  use axeb_f_grid_solvers
  use axeb_f_grid_sparse
  use axeb_f_grids
  use axeb_f_grid_float
  use axeb_f_grid_double
  use axeb_f_grid_complex_float
  use axeb_f_grid_complex_double
  implicit none
  private :: agree, operand, kept_operand, layout_of, start_local_export, start_rows_export
end module
