! The C functions of sparse systems and files on a grid.
module axeb_c_grid_sparse
  use axeb_c_grid_structs
  implicit none

  interface
    integer(c_int) function c_mpi_sparse_create(grid, own_rows, matrix) &
        bind(c, name="axeb_mpi_sparse_create")
      import
      type(c_ptr), value :: grid
      type(c_csr) :: own_rows
      type(c_ptr) :: matrix
    end function

    subroutine c_grid_sparse_destroy(matrix) bind(c, name="axeb_grid_sparse_destroy")
      import
      type(c_ptr), value :: matrix
    end subroutine

    integer(c_int) function c_grid_sparse_describe(matrix, info) &
        bind(c, name="axeb_grid_sparse_describe")
      import
      type(c_ptr), value :: matrix
      type(c_grid_sparse_info) :: info
    end function

    integer(c_int) function c_mpi_sparse_set_values(matrix, values) &
        bind(c, name="axeb_mpi_sparse_set_values")
      import
      type(c_ptr), value :: matrix, values
    end function

    integer(c_int) function c_mpi_sparse_multiply(matrix, alpha, x, beta, y) &
        bind(c, name="axeb_mpi_sparse_multiply")
      import
      type(c_ptr), value :: matrix, alpha, x, beta, y
    end function

    integer(c_int) function c_mpi_sparse_solve(matrix, b, guess, x, report) &
        bind(c, name="axeb_mpi_sparse_solve")
      import
      type(c_ptr), value :: matrix, b, guess, x
      type(c_report) :: report
    end function

    integer(c_int) function c_mpi_solver_create(matrix, solver) &
        bind(c, name="axeb_mpi_solver_create")
      import
      type(c_ptr), value :: matrix
      type(c_ptr) :: solver
    end function

    subroutine c_grid_solver_destroy(solver) bind(c, name="axeb_grid_solver_destroy")
      import
      type(c_ptr), value :: solver
    end subroutine

    integer(c_int) function c_grid_solver_set_preconditioner(solver, apply, user) &
        bind(c, name="axeb_grid_solver_set_preconditioner")
      import
      type(c_ptr), value :: solver, user
      type(c_funptr), value :: apply
    end function

    integer(c_int) function c_grid_solver_set_monitor(solver, monitor, user) &
        bind(c, name="axeb_grid_solver_set_monitor")
      import
      type(c_ptr), value :: solver, user
      type(c_funptr), value :: monitor
    end function

    integer(c_int) function c_mpi_solver_solve(solver, b, guess, x, report) &
        bind(c, name="axeb_mpi_solver_solve")
      import
      type(c_ptr), value :: solver, b, guess, x
      type(c_report) :: report
    end function

    type(c_ptr) function c_grid_solver_history(solver, count) &
        bind(c, name="axeb_grid_solver_history")
      import
      type(c_ptr), value :: solver
      integer(c_int64_t) :: count
    end function

    integer(c_int) function c_mpi_load(grid, name, block, data) bind(c, name="axeb_mpi_load")
      import
      type(c_ptr), value :: grid
      character(kind=c_char) :: name(*)
      integer(c_int64_t), value :: block
      type(c_ptr) :: data
    end function

    subroutine c_grid_data_destroy(data) bind(c, name="axeb_grid_data_destroy")
      import
      type(c_ptr), value :: data
    end subroutine

    type(c_ptr) function c_grid_data_file_format(data) bind(c, name="axeb_grid_data_file_format")
      import
      type(c_ptr), value :: data
    end function

    type(c_ptr) function c_grid_data_warning(data) bind(c, name="axeb_grid_data_warning")
      import
      type(c_ptr), value :: data
    end function

    type(c_ptr) function c_grid_data_sides(data) bind(c, name="axeb_grid_data_sides")
      import
      type(c_ptr), value :: data
    end function

    integer(c_int) function c_grid_data_describe(data, info) bind(c, name="axeb_grid_data_describe")
      import
      type(c_ptr), value :: data
      type(c_grid_data_info) :: info
    end function

    integer(c_int) function c_mpi_data_dense(data, type, out) bind(c, name="axeb_mpi_data_dense")
      import
      type(c_ptr), value :: data
      integer(c_int), value :: type
      type(c_distributed) :: out
    end function

    integer(c_int) function c_mpi_data_csr(data, type, own_rows, first_row) &
        bind(c, name="axeb_mpi_data_csr")
      import
      type(c_ptr), value :: data
      integer(c_int), value :: type
      type(c_csr) :: own_rows
      integer(c_int64_t) :: first_row
    end function
  end interface
end module
