! Sparse systems on a grid, in one type.

  ! The middle rank has no rows.
  subroutine sparse_rows_solve(grid)
    type(axeb_grid), intent(in) :: grid
    integer, parameter :: n = 30, starts(0:3) = [1, 12, 12, n + 1]
    ELEMENT :: whole(n, n), all_of_x(n)
    ELEMENT, allocatable :: a(:, :), values(:), x(:), b(:), found(:, :)
    integer, allocatable :: rows(:), offsets(:), columns(:)
    type(axeb_grid_sparse) :: matrix
    type(axeb_grid_sparse_info) :: info
    type(axeb_grid_solver) :: solver
    type(axeb_report) :: report
    type(jacobi), target :: scaling
    type(listener), target :: monitor
    integer :: i, short
    whole = own(banded(n))
    all_of_x = own([sample(n, 1)])
    rows = [(i, i = starts(grid%rank), starts(grid%rank + 1) - 1)]
    a = whole(rows, :)
    x = all_of_x(rows)
    b = matmul(a, all_of_x)
    short = size(x) - merge(1, 0, grid%rank == 2)
    allocate (found(2, size(x)))
    call pattern_of(abs(a) > 0, offsets, columns)
    values = pack(transpose(a), transpose(abs(a) > 0))

    call refused(axeb_mpi_sparse_create(grid, n, offsets, columns, values(1 + size(x) - short:), &
                                        matrix), "rank 2: values has")
    call ok(axeb_mpi_sparse_create(grid, n, int(offsets, int64), columns, 2 * values, matrix))
    call ok(axeb_grid_sparse_describe(matrix, info))
    call expect(info%rows == n .and. info%first_row == starts(grid%rank) .and. &
                info%own_rows == size(x) .and. info%device == "cpu", "rows count from 1")
    call ok(axeb_mpi_sparse_multiply(matrix, x, found(1, :), alpha=0.5))
    call expect_near(found(1, :), b, "the product")
    call ok(axeb_mpi_sparse_set_values(matrix, values))
    call refused(axeb_mpi_sparse_multiply(matrix, x(:short), found(1, :)), "rank 2: x has 18")
    call refused(axeb_mpi_sparse_solve(matrix, b(:short), found(1, :)), "rank 2: b has 18")
    call name_recipe("bicgstab", "ilu0")
    call ok(axeb_set_option(context, "rtol", 50 * epsilon(abs(x))))
    call ok(axeb_mpi_sparse_solve(matrix, b, found(1, :)))
    call expect_near(found(1, :), x, "the solve")

    scaling%diagonal = [(a(i, rows(i)), i = 1, size(rows))]
    call ok(axeb_mpi_solver_create(matrix, solver))
    call ok(axeb_grid_solver_set_preconditioner(solver, scaling))
    call ok(axeb_grid_solver_set_monitor(solver, monitor))
    call ok(axeb_mpi_solver_solve(solver, b, found(2, :), guess=x / 2, report=report))
    call expect_near(found(2, :), x, "a solve with callbacks")
    call expect(scaling%calls >= report%iterations .and. monitor%heard > 1, "they are called")
    call expect(size(axeb_grid_solver_history(solver)) == monitor%heard, "the history")
    call ok(axeb_set_option(context, "rtol"))
    call name_recipe()
    call axeb_grid_solver_destroy(solver)
    call axeb_grid_sparse_destroy(matrix)
  end subroutine

  subroutine sparse_problems_load(grid)
    type(axeb_grid), intent(in) :: grid
    ELEMENT :: whole(9, 9)
    ELEMENT, allocatable :: values(:), y(:)
    integer, allocatable :: offsets(:), columns(:)
    integer(int64) :: first, last
    type(axeb_grid_data) :: data
    type(axeb_grid_sparse) :: matrix
    whole = loaded("gen:poisson5:3")
    call ok(axeb_mpi_load(grid, "gen:poisson5:3", data))
    call ok(axeb_mpi_data_csr(data, offsets, columns, values, first))
    call ok(axeb_mpi_sparse_create(grid, data%rows, offsets, columns, values, matrix))
    call axeb_grid_data_destroy(data)
    last = first + size(offsets) - 2
    allocate (y(first:last))
    call ok(axeb_mpi_sparse_multiply(matrix, whole(first:last, 5), y))
    call expect_near(y, matmul(whole(first:last, :), whole(:, 5)), "loaded rows")
    call expect(size(y) == merge(0, 5 - grid%rank, grid%row < 0), "their number")
    call axeb_grid_sparse_destroy(matrix)
  end subroutine

  subroutine sides_are_split_as_their_matrix(grid)
    type(axeb_grid), intent(in) :: grid
    ELEMENT, parameter :: b(2) = [2, 7]
    ELEMENT, allocatable :: values(:)
    integer, allocatable :: offsets(:), columns(:)
    type(axeb_grid_data) :: data, sides
    if (grid%rank == 0) call write_harwell_boeing("fortran_mpi.rua")
    call ok(axeb_mpi_load(grid, "fortran_mpi.rua", data))
    call expect(axeb_grid_data_file_format(data) == "Harwell-Boeing", "the file's format")
    call expect(axeb_grid_data_warning(data) == "", "no warning")
    call expect(axeb_grid_data_sides(data, sides), "it has sides")
    call ok(axeb_mpi_data_csr(sides, offsets, columns, values))
    call expect(sides%rows == 2 .and. sides%cols == 1, "their shape")
    call expect_near(values, b(grid%rank + 1:min(grid%rank + 1, 2)), "this rank's rows of them")
    call axeb_grid_data_destroy(sides)
    call axeb_grid_data_destroy(data)
  end subroutine
