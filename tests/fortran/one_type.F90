! The body of the module that tests one type in one process.
  use checks
  implicit none
  private
  public :: run

#include "jacobi.F90"

  interface
    subroutine LAPACK_GETRF(m, n, a, lda, pivots, info)
      import
      integer :: m, n, lda, pivots(*), info
      ELEMENT :: a(lda, *)
    end subroutine
  end interface

contains

  subroutine run(name)
    character(*), intent(in) :: name
    subject = name
    call lu_matches_lapack_in_any_section()
    call lu_solves_for_vectors_and_matrices()
    call auxiliaries_match_their_definitions()
    call qr_gives_back_a()
    call least_squares_meet_the_normal_equations()
    call a_dense_solver_keeps_its_factors()
    call refinement_tells_whether_it_fell_back()
    call empty_arrays_are_solved()
    call dense_files_read_back()
    call products_match_matmul()
    call indices_count_from_one_in_every_width()
    call factors_meet_their_definitions()
    call solvers_solve_and_call_back()
    call solvers_take_many_sides_and_transposes()
    call solvers_choose_and_tell_why()
  end subroutine

#include "typed_helpers.F90"
#include "dense.F90"
#include "sparse.F90"

#undef ELEMENT
#undef CONVERTED
#undef PRECONDITIONER
#undef LAPACK_GETRF
