! The body of the module that tests one type on grids. Each rank has the whole problem too.
  use axeb_mpi
  use checks
  use grid_layouts
  implicit none
  private
  public :: run

#include "jacobi.F90"

contains

  subroutine run(name, column, with_a_spare)
    character(*), intent(in) :: name
    type(axeb_grid), intent(in) :: column, with_a_spare
    subject = name
    call entries_move_to_their_owners(column, with_a_spare)
    call lu_solves_a_submatrix(column)
    call lu_solves_a_submatrix(with_a_spare)
    call qr_gives_back_a(column)
    call dense_problems_load(with_a_spare)
    call sparse_rows_solve(column)
    call sparse_problems_load(with_a_spare)
    call sides_are_split_as_their_matrix(column)
  end subroutine

#include "typed_helpers.F90"
#include "grid_dense.F90"
#include "grid_sparse.F90"

#undef ELEMENT
#undef CONVERTED
#undef PRECONDITIONER
