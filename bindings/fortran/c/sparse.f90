! The C functions of sparse matrices.
module axeb_c_sparse
  use axeb_c_structs
  implicit none

  interface
    subroutine c_sparse_destroy(matrix) bind(c, name="axeb_sparse_destroy")
      import
      type(c_ptr), value :: matrix
    end subroutine

    integer(c_int) function c_sparse_create_as(context, csr, type, matrix) &
        bind(c, name="axeb_sparse_create_as")
      import
      type(c_ptr), value :: context
      type(c_csr) :: csr
      integer(c_int), value :: type
      type(c_ptr) :: matrix
    end function

    integer(c_int) function c_sparse_set_values(matrix, values) &
        bind(c, name="axeb_sparse_set_values")
      import
      type(c_ptr), value :: matrix, values
    end function

    integer(c_int) function c_sparse_view(matrix, out) bind(c, name="axeb_sparse_view")
      import
      type(c_ptr), value :: matrix
      type(c_csr) :: out
    end function

    integer(c_int) function c_sparse_export(matrix, offsets, columns, values) &
        bind(c, name="axeb_sparse_export")
      import
      type(c_ptr), value :: matrix, offsets, columns, values
    end function

    type(c_ptr) function c_sparse_device(matrix) bind(c, name="axeb_sparse_device")
      import
      type(c_ptr), value :: matrix
    end function

    type(c_ptr) function c_sparse_device_reason(matrix) bind(c, name="axeb_sparse_device_reason")
      import
      type(c_ptr), value :: matrix
    end function

    integer(c_int) function c_sparse_multiply(matrix, alpha, x, beta, y) &
        bind(c, name="axeb_sparse_multiply")
      import
      type(c_ptr), value :: matrix, alpha, x, beta, y
    end function

    integer(c_int) function c_triangular_create(matrix, triangle, triangular) &
        bind(c, name="axeb_triangular_create")
      import
      type(c_ptr), value :: matrix
      integer(c_int), value :: triangle
      type(c_ptr) :: triangular
    end function

    subroutine c_triangular_destroy(triangular) bind(c, name="axeb_triangular_destroy")
      import
      type(c_ptr), value :: triangular
    end subroutine

    integer(c_int) function c_triangular_update(triangular) bind(c, name="axeb_triangular_update")
      import
      type(c_ptr), value :: triangular
    end function

    integer(c_int) function c_triangular_solve(triangular, b, x) &
        bind(c, name="axeb_triangular_solve")
      import
      type(c_ptr), value :: triangular, b, x
    end function

    integer(c_int) function c_ilu_analyse(matrix, ilu) bind(c, name="axeb_ilu_analyse")
      import
      type(c_ptr), value :: matrix
      type(c_ptr) :: ilu
    end function

    subroutine c_ilu_destroy(ilu) bind(c, name="axeb_ilu_destroy")
      import
      type(c_ptr), value :: ilu
    end subroutine

    integer(c_int) function c_ilu_factor(ilu) bind(c, name="axeb_ilu_factor")
      import
      type(c_ptr), value :: ilu
    end function

    integer(c_int) function c_ilu_refactor(ilu, values) bind(c, name="axeb_ilu_refactor")
      import
      type(c_ptr), value :: ilu, values
    end function

    integer(c_int) function c_ilu_consume(matrix, ilu) bind(c, name="axeb_ilu_consume")
      import
      type(c_ptr), value :: matrix
      type(c_ptr) :: ilu
    end function

    type(c_ptr) function c_ilu_precision(ilu) bind(c, name="axeb_ilu_precision")
      import
      type(c_ptr), value :: ilu
    end function

    integer(c_int) function c_ilu_zero_pivot(ilu, row) bind(c, name="axeb_ilu_zero_pivot")
      import
      type(c_ptr), value :: ilu
      integer(c_int64_t) :: row
    end function

    integer(c_int) function c_ilu_apply(ilu, r, z) bind(c, name="axeb_ilu_apply")
      import
      type(c_ptr), value :: ilu, r, z
    end function

    integer(c_int) function c_ilu_order(ilu, order) bind(c, name="axeb_ilu_order")
      import
      type(c_ptr), value :: ilu, order
    end function

    integer(c_int) function c_ilu_apply_ordered(ilu, r, z) bind(c, name="axeb_ilu_apply_ordered")
      import
      type(c_ptr), value :: ilu, r, z
    end function

    integer(c_int) function c_ilu_factors(ilu, values) bind(c, name="axeb_ilu_factors")
      import
      type(c_ptr), value :: ilu, values
    end function

    integer(c_int) function c_sparse_solve(matrix, b, guess, x, report) &
        bind(c, name="axeb_sparse_solve")
      import
      type(c_ptr), value :: matrix, b, guess, x
      type(c_report) :: report
    end function

    integer(c_int) function c_solver_create(matrix, solver) bind(c, name="axeb_solver_create")
      import
      type(c_ptr), value :: matrix
      type(c_ptr) :: solver
    end function

    subroutine c_solver_destroy(solver) bind(c, name="axeb_solver_destroy")
      import
      type(c_ptr), value :: solver
    end subroutine

    integer(c_int) function c_solver_set_preconditioner(solver, apply, user) &
        bind(c, name="axeb_solver_set_preconditioner")
      import
      type(c_ptr), value :: solver, user
      type(c_funptr), value :: apply
    end function

    integer(c_int) function c_solver_set_monitor(solver, monitor, user) &
        bind(c, name="axeb_solver_set_monitor")
      import
      type(c_ptr), value :: solver, user
      type(c_funptr), value :: monitor
    end function

    integer(c_int) function c_solver_solve(solver, b, guess, x, report) &
        bind(c, name="axeb_solver_solve")
      import
      type(c_ptr), value :: solver, b, guess, x
      type(c_report) :: report
    end function

    integer(c_int) function c_solver_solve_many(solver, op, b, guess, x, report) &
        bind(c, name="axeb_solver_solve_many")
      import
      type(c_ptr), value :: solver, guess
      integer(c_int), value :: op
      type(c_dense) :: b, x
      type(c_report) :: report
    end function

    type(c_ptr) function c_solver_history(solver, count) bind(c, name="axeb_solver_history")
      import
      type(c_ptr), value :: solver
      integer(c_int64_t) :: count
    end function
  end interface
end module
