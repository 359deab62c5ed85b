! The sparse calls in one type, against matmul on the same matrix in full.

  subroutine make_sparse(a, matrix)
    ELEMENT, intent(in) :: a(:, :)
    type(axeb_sparse), intent(out) :: matrix
    integer, allocatable :: offsets(:), columns(:)
    call pattern_of(abs(a) > 0, offsets, columns)
    call ok(axeb_sparse_create(context, offsets, columns, entries(a), matrix, cols=size(a, 2)))
  end subroutine

  function entries(a)
    ELEMENT, intent(in) :: a(:, :)
    ELEMENT, allocatable :: entries(:)
    entries = pack(transpose(a), transpose(abs(a) > 0))
  end function

  subroutine products_match_matmul()
    ELEMENT :: a(9, 9), x(18), y(2, 7), before(7)
    type(axeb_sparse) :: matrix
    a = own(banded(9))
    x = own([sample(18, 1)])
    call make_sparse(a(:7, :), matrix)
    call ok(axeb_sparse_multiply(matrix, x(18:1:-2), y(1, :)))
    call expect_near(y(1, :), matmul(a(:7, :), x(18:1:-2)), "A x")
    before = y(1, :)
    call ok(axeb_sparse_set_values(matrix, 3 * entries(a(:7, :))))
    call ok(axeb_sparse_multiply(matrix, x(:9), y(1, :), alpha=x(12), beta=-2))
    call expect_near(y(1, :), 3 * x(12) * matmul(a(:7, :), x(:9)) - 2 * before, "with scalars")
    call ok(axeb_sparse_multiply(matrix, x(:9), y(1, :), alpha=-2_int64))
    call expect_near(y(1, :), -6 * matmul(a(:7, :), x(:9)), "with a long integer")
    call axeb_sparse_destroy(matrix)
  end subroutine

  subroutine indices_count_from_one_in_every_width()
    integer, allocatable :: offsets(:), columns(:)
    integer(int64), allocatable :: wide_offsets(:), wide_columns(:)
    ELEMENT, allocatable :: values(:)
    ELEMENT, parameter :: given(4) = [1, 2, 4, 8], merged(3) = [2, 5, 8]
    type(axeb_sparse) :: matrix
    type(axeb_data) :: data
    integer :: cols
    call ok(axeb_sparse_create(context, int([1, 4, 5], int64), [3, 1, 3, 2], given, matrix, &
                               cols=3_int64))
    call expect(axeb_sparse_nnz(matrix) == 3, "duplicates are merged")
    call ok(axeb_sparse_export(matrix, wide_offsets, wide_columns, values))
    call axeb_sparse_destroy(matrix)
    call ok(axeb_sparse_create(context, wide_offsets, wide_columns, values, matrix, cols=3))
    call ok(axeb_sparse_export(matrix, wide_offsets, columns, values))
    call axeb_sparse_destroy(matrix)
    call ok(axeb_write_csr(context, "fortran.mtx", wide_offsets, columns, values, cols=3))
    call ok(axeb_data_load(context, "fortran.mtx", data))
    call ok(axeb_data_csr(data, offsets, columns, values, cols))
    call axeb_data_destroy(data)
    call expect(all(offsets == [1, 3, 4]) .and. all(columns == [1, 3, 2]) .and. cols == 3, &
                "indices")
    call expect_near(values, merged, "values")

    call ok(axeb_sparse_create(context, [1], columns(:0), values(:0), matrix))
    call ok(axeb_sparse_solve(matrix, given(:0), values(:0)))
    call ok(axeb_sparse_export(matrix, offsets, columns, values))
    call expect(all(offsets == [1]) .and. size(columns) + size(values) == 0, "an empty matrix")
    call axeb_sparse_destroy(matrix)
  end subroutine

  subroutine factors_meet_their_definitions()
    integer, parameter :: n = 12
    ELEMENT :: a(n, n), l(n, n), u(n, n), x(n), z(n), factors(48)
    integer, allocatable :: order(:)
    logical :: below(n, n)
    integer :: i, j
    type(axeb_sparse) :: matrix
    type(axeb_triangular) :: triangular
    type(axeb_ilu) :: ilu
    a = own(banded(n))
    x = own([sample(n, 1)])
    below = reshape([((i > j, i = 1, n), j = 1, n)], [n, n])
    call make_sparse(a, matrix)

    call ok(axeb_triangular_create(matrix, AXEB_UPPER, triangular))
    call ok(axeb_triangular_update(triangular))
    call ok(axeb_triangular_solve(triangular, matmul(merge(0 * a, a, below), x), z))
    call expect_near(z, x, "a triangular solve")
    call axeb_triangular_destroy(triangular)

    call ok(axeb_ilu_analyse(matrix, ilu))
    call ok(axeb_ilu_factor(ilu))
    call ok(axeb_ilu_refactor(ilu, 2 * entries(a)))
    call expect(axeb_ilu_precision(ilu) == "single", "the precision")
    call ok(axeb_ilu_factors(ilu, factors))
    u = transpose(unpack(factors, transpose(abs(a) > 0), 0 * a))
    l = merge(u, 0 * u, below)
    u = u - l
    do i = 1, n
      l(i, i) = 1
    end do
    call expect_near(pack(matmul(l, u), abs(a) > 0), pack(2 * a, abs(a) > 0), "L U on A's pattern")
    call ok(axeb_ilu_apply(ilu, matmul(l, matmul(u, x)), z))
    call expect(all(abs(z - x) < 1e-5), "the apply")
    call ok(axeb_ilu_order(ilu, order))
    z = matmul(l(order, :), matmul(u, x))
    call ok(axeb_ilu_apply_ordered(ilu, z, z))
    call expect(all(abs(z - x(order)) < 1e-5), "the apply in its own order")
    call axeb_ilu_destroy(ilu)
    call axeb_sparse_destroy(matrix)
  end subroutine

  subroutine solvers_solve_and_call_back()
    integer, parameter :: n = 30
    ELEMENT :: a(n, n), x(n), b(n), found(3, n)
    type(axeb_sparse) :: matrix
    type(axeb_solver) :: solver
    type(axeb_report) :: report
    type(jacobi), target :: scaling
    type(listener), target :: monitor
    integer :: i
    a = own(banded(n))
    x = own([sample(n, 1)])
    b = matmul(a, x)
    call make_sparse(a, matrix)
    call name_recipe("bicgstab", "ilu0")
    call ok(axeb_set_option(context, "rtol", 50 * epsilon(abs(x))))
    found(2, :) = b
    call ok(axeb_sparse_solve(matrix, found(2, :), found(2, :), report=report))
    call expect_near(found(2, :), x, "a solve in place")
    call expect(report%precond == "ilu0" .and. report%iterations > 0, "its report")
    call ok(axeb_sparse_solve(matrix, b, found(1, :), guess=found(2, :), report=report))
    call expect(report%iterations == 0, "the guess is used")

    scaling%diagonal = [(a(i, i), i = 1, n)]
    call ok(axeb_solver_create(matrix, solver))
    call ok(axeb_solver_set_preconditioner(solver, scaling))
    call ok(axeb_solver_set_monitor(solver, monitor))
    call ok(axeb_solver_solve(solver, b, found(3, :), report=report))
    call expect_near(found(3, :), x, "a solve with callbacks")
    call expect(report%precond == "custom" .and. scaling%calls >= report%iterations, "calls")
    call expect(monitor%heard == report%iterations + 1, "each iteration is heard")
    call expect(all(abs(monitor%residuals(:monitor%heard - 1) - &
                        axeb_solver_history(solver)) <= 0), "the history is what was heard")
    monitor%last = 1
    call expect(axeb_solver_solve(solver, b, x) == AXEB_STOPPED, "the monitor stops it")
    call ok(axeb_solver_set_monitor(solver))
    scaling%verdict = 1
    call expect(axeb_solver_solve(solver, b, x) == AXEB_STOPPED, "the preconditioner stops it")
    call ok(axeb_solver_set_preconditioner(solver))
    call ok(axeb_solver_solve(solver, b, x))
    call ok(axeb_set_option(context, "rtol"))
    call name_recipe()
    call axeb_solver_destroy(solver)
    call axeb_sparse_destroy(matrix)
  end subroutine

  subroutine solvers_take_many_sides_and_transposes()
    integer, parameter :: n = 30
    ELEMENT :: a(n, n), x(n, 3), found(2 * n, 3), one(n)
    type(axeb_sparse) :: matrix
    type(axeb_solver) :: solver
    type(axeb_report) :: report
    a = own(banded(n))
    x = own(sample(n, 3))
    call make_sparse(a, matrix)
    call name_recipe("gmres", "ilu0")
    call ok(axeb_set_option(context, "rtol", 50 * epsilon(abs(x))))
    call ok(axeb_solver_create(matrix, solver))
    call ok(axeb_solver_solve_many(solver, matmul(a, x), found(::2, :), report=report))
    call expect_near([found(::2, :)], [x], "three sides")
    call expect(report%iterations >= 3 .and. report%ordering == "natural" .and. &
                abs(report%fill - 1) < 1d-12, "their report")
    call ok(axeb_solver_solve_many(solver, matmul(a, x), found(2::2, :), found(::2, :), &
                                   report=report))
    call expect(report%iterations == 0, "the guesses are used")
    call ok(axeb_solver_solve_many(solver, matmul(x(:, 2), a), one, op=AXEB_TRANSPOSE))
    call expect_near(one, x(:, 2), "a vector, for the transpose")
    call refused(axeb_solver_solve_many(solver, x, found(:n, :2)), "X")
    call ok(axeb_set_option(context, "rtol"))
    call name_recipe()
    call axeb_solver_destroy(solver)
    call axeb_sparse_destroy(matrix)
  end subroutine

  ! With its rows reversed, the matrix has hardly any diagonal.
  subroutine solvers_choose_and_tell_why()
    integer, parameter :: n = 30
    ELEMENT :: a(n, n), x(n), found(n)
    type(axeb_sparse) :: matrix
    type(axeb_report) :: report
    a = own(banded(n))
    a = a(n:1:-1, :)
    x = own([sample(n, 1)])
    call make_sparse(a, matrix)
    call ok(axeb_set_option(context, "rtol", 50 * epsilon(abs(x))))
    call ok(axeb_sparse_solve(matrix, matmul(a, x), found, report=report))
    call expect_near(found, x, "a solve with nothing named")
    call expect(len(report%account) > 0 .and. report%fill > 0, "its account")
    call ok(axeb_set_option(context, "rtol"))
    call axeb_sparse_destroy(matrix)
  end subroutine
