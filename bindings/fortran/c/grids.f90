! The C functions of grids and their dense matrices.
module axeb_c_grids
  use axeb_c_grid_structs
  implicit none

  interface
    integer(c_int) function c_grid_create_fortran(context, ranks, rows, cols, order, grid) &
        bind(c, name="axeb_grid_create_fortran")
      import
      type(c_ptr), value :: context
      integer(c_int), value :: ranks, rows, cols, order
      type(c_ptr) :: grid
    end function

    subroutine c_grid_destroy(grid) bind(c, name="axeb_grid_destroy")
      import
      type(c_ptr), value :: grid
    end subroutine

    integer(c_int) function c_grid_describe(grid, info) bind(c, name="axeb_grid_describe")
      import
      type(c_ptr), value :: grid
      type(c_grid_info) :: info
    end function

    integer(c_int) function c_grid_gpu(grid, ordinal) bind(c, name="axeb_grid_gpu")
      import
      type(c_ptr), value :: grid
      integer(c_int) :: ordinal
    end function

    integer(c_int) function c_mpi_agree(grid, status) bind(c, name="axeb_mpi_agree")
      import
      type(c_ptr), value :: grid
      integer(c_int), value :: status
    end function

    pure integer(c_int64_t) function c_local_length(axis, processes, process) &
        bind(c, name="axeb_local_length")
      import
      type(axeb_axis), value :: axis
      integer(c_int), value :: processes, process
    end function

    pure integer(c_int) function c_owner(axis, processes, index) bind(c, name="axeb_owner")
      import
      type(axeb_axis), value :: axis
      integer(c_int), value :: processes
      integer(c_int64_t), value :: index
    end function

    pure integer(c_int64_t) function c_local_index(axis, processes, index) &
        bind(c, name="axeb_local_index")
      import
      type(axeb_axis), value :: axis
      integer(c_int), value :: processes
      integer(c_int64_t), value :: index
    end function

    pure integer(c_int64_t) function c_global_index(axis, processes, process, local) &
        bind(c, name="axeb_global_index")
      import
      type(axeb_axis), value :: axis
      integer(c_int), value :: processes, process
      integer(c_int64_t), value :: local
    end function

    type(c_distributed) function c_distributed_submatrix(a, row, col, rows, cols) &
        bind(c, name="axeb_distributed_submatrix")
      import
      type(c_distributed), value :: a
      integer(c_int64_t), value :: row, col, rows, cols
    end function

    integer(c_int) function c_mpi_scatter(to, whole, root) bind(c, name="axeb_mpi_scatter")
      import
      type(c_distributed) :: to
      type(c_dense) :: whole
      integer(c_int), value :: root
    end function

    integer(c_int) function c_mpi_gather(from, whole, root) bind(c, name="axeb_mpi_gather")
      import
      type(c_distributed) :: from
      type(c_dense) :: whole
      integer(c_int), value :: root
    end function

    integer(c_int) function c_mpi_redistribute(from, to) bind(c, name="axeb_mpi_redistribute")
      import
      type(c_distributed) :: from, to
    end function

    integer(c_int) function c_mpi_swap(x, y) bind(c, name="axeb_mpi_swap")
      import
      type(c_distributed) :: x, y
    end function

    integer(c_int) function c_mpi_getrf(a, pivots, info) bind(c, name="axeb_mpi_getrf")
      import
      type(c_distributed) :: a
      type(c_ptr), value :: pivots, info
    end function

    integer(c_int) function c_mpi_getrs(op, lu, pivots, b, info) bind(c, name="axeb_mpi_getrs")
      import
      integer(c_int), value :: op
      type(c_distributed) :: lu, b
      type(c_ptr), value :: pivots, info
    end function

    integer(c_int) function c_mpi_gesv(a, pivots, b, info) bind(c, name="axeb_mpi_gesv")
      import
      type(c_distributed) :: a, b
      type(c_ptr), value :: pivots, info
    end function

    integer(c_int) function c_mpi_geqrf(a, tau) bind(c, name="axeb_mpi_geqrf")
      import
      type(c_distributed) :: a
      type(c_ptr), value :: tau
    end function

    integer(c_int) function c_mpi_orgqr(a, count, tau) bind(c, name="axeb_mpi_orgqr")
      import
      type(c_distributed) :: a
      integer(c_int64_t), value :: count
      type(c_ptr), value :: tau
    end function

    integer(c_int) function c_mpi_ormqr(side, op, qr, tau, c) bind(c, name="axeb_mpi_ormqr")
      import
      integer(c_int), value :: side, op
      type(c_distributed) :: qr, c
      type(c_ptr), value :: tau
    end function

    integer(c_int) function c_mpi_qr(a, q, r) bind(c, name="axeb_mpi_qr")
      import
      type(c_distributed) :: a, q, r
    end function

    integer(c_int) function c_mpi_solve(op, a, b, x, report) bind(c, name="axeb_mpi_solve")
      import
      integer(c_int), value :: op
      type(c_distributed) :: a, b, x
      type(c_report) :: report
    end function

    integer(c_int) function c_mpi_dense_solver_create(a, solver) &
        bind(c, name="axeb_mpi_dense_solver_create")
      import
      type(c_distributed) :: a
      type(c_ptr) :: solver
    end function

    subroutine c_grid_dense_solver_destroy(solver) bind(c, name="axeb_grid_dense_solver_destroy")
      import
      type(c_ptr), value :: solver
    end subroutine

    integer(c_int) function c_mpi_dense_solver_solve(solver, op, b, x, report) &
        bind(c, name="axeb_mpi_dense_solver_solve")
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: op
      type(c_distributed) :: b, x
      type(c_report) :: report
    end function

    integer(c_int) function c_grid_workspace(routine, a, right_hand_sides, arrays, bytes) &
        bind(c, name="axeb_grid_workspace")
      import
      integer(c_int), value :: routine, arrays
      type(c_distributed) :: a
      integer(c_int64_t), value :: right_hand_sides
      integer(c_int64_t) :: bytes
    end function

    integer(c_int64_t) function c_grid_block(grid, rows, cols, arrays) &
        bind(c, name="axeb_grid_block")
      import
      type(c_ptr), value :: grid
      integer(c_int64_t), value :: rows, cols
      integer(c_int), value :: arrays
    end function
  end interface
end module
