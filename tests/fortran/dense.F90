! The dense calls in one type, against LAPACK and matmul.

  subroutine lu_matches_lapack_in_any_section()
    ELEMENT :: whole(14, 16), lu(6, 6)
    integer :: wanted(6), info
    whole = own(sample(14, 16))
    call factor_section(2, 7, 1, 3, 8, 1)
    call factor_section(2, 7, 1, 2, 12, 2)
    call factor_section(2, 12, 2, 3, 8, 1)
    call factor_section(9, 4, -1, 3, 8, 1)
    call factor_section(2, 7, 1, 16, 1, -3)
  contains
    subroutine factor_section(top, bottom, down, left, right, across)
      integer, intent(in) :: top, bottom, down, left, right, across
      ELEMENT :: a(14, 16), expected(14, 16)
      integer :: pivots(14)
      lu = whole(top:bottom:down, left:right:across)
      call LAPACK_GETRF(6, 6, lu, 6, wanted, info)
      expected = whole
      expected(top:bottom:down, left:right:across) = lu
      a = whole
      pivots = -7
      info = -7
      call ok(axeb_getrf(context, a(top:bottom:down, left:right:across), pivots(::2), info))
      call expect_near([a], [expected], "the factors, and what lies around them")
      call expect(all(pivots(:11:2) == wanted) .and. info == 0, "LAPACK's pivots")
      call expect(all(pivots(2::2) == -7) .and. pivots(13) == -7, "nothing else is written")
    end subroutine
  end subroutine

  subroutine lu_solves_for_vectors_and_matrices()
    ELEMENT :: a(5, 5), lu(5, 5), x(5, 2), b(5, 2), rows(3, 5)
    integer :: pivots(5), info
    a = own(sample(5, 5))
    x = own(sample(5, 2) + 2)
    lu = a
    b = matmul(a, x)
    call ok(axeb_gesv(context, lu, pivots, b))
    call expect_near([b], [x], "gesv")
    rows(2, :) = matmul(transpose(conjugate(a)), x(:, 1))
    call ok(axeb_getrs(context, lu, pivots, rows(2, :), op=AXEB_CONJUGATE_TRANSPOSE))
    call expect_near(rows(2, :), x(:, 1), "getrs on a row")
    b = matmul(transpose(a), x)
    call ok(axeb_getrs(context, lu, pivots, b, AXEB_TRANSPOSE))
    call expect_near([b], [x], "getrs")

    lu = own(banded(5))
    b = matmul(lu, x)
    call ok(axeb_gesv(context, lu, b=b(:, 2)))
    call expect_near(b(:, 2), x(:, 2), "gesv without pivoting")

    a(:, 3) = 0
    call expect(axeb_getrf(context, a, pivots, info) == AXEB_SINGULAR, "a zero column")
    call expect(info == 3, "info names it")
  end subroutine

  subroutine auxiliaries_match_their_definitions()
    ELEMENT :: a(2, 2), lu(2, 2), v(3), m(3, 2), determinant
    real(real64) :: norm, rcond, log_modulus
    complex(real64) :: sign
    integer :: pivots(2)
    a = own(sample(2, 2))
    determinant = a(1, 1) * a(2, 2) - a(1, 2) * a(2, 1)
    lu = a
    call ok(axeb_getrf(context, lu, pivots))
    call ok(axeb_lange(context, AXEB_NORM_ONE, a, norm))
    call expect(abs(norm / maxval(sum(abs(a), 1)) - 1) < 1e-5, "the one norm")
    call ok(axeb_gecon(context, AXEB_NORM_ONE, lu, norm, rcond))
    call expect(abs(log(rcond * norm * maxval(sum(abs(a), 2)) / abs(determinant))) < 0.7, "rcond")
    call ok(axeb_logdet(context, lu, pivots, log_modulus, sign))
    call expect_near([own(sign * exp(log_modulus))], [determinant], "the determinant")

    v = [1, 2, 3]
    call ok(axeb_laswp(context, v, [3, 3]))
    call expect(all(nint(abs(v)) == [3, 1, 2]), "all swaps")
    m = spread(v, 2, 2)
    call ok(axeb_laswp(context, m, [3, 3], first=2, last=2, direction=AXEB_BACKWARD))
    call expect(all(nint(abs(m(:, 2))) == [3, 2, 1]), "one swap undone")
  end subroutine

  subroutine qr_gives_back_a()
    ELEMENT :: a(7, 3), qr(7, 3), q(7, 3), r(3, 3), c(7, 3), tau(6), row(1, 7)
    integer :: j
    a = own(sample(7, 3))
    call ok(axeb_qr(context, a, q, r))
    call expect_near([matmul(q, r)], [a], "thin Q R")

    qr = a
    call ok(axeb_geqrf(context, qr, tau(::2)))
    c = 0
    do j = 1, 3
      c(:j, j) = qr(:j, j)
    end do
    q = qr
    call ok(axeb_orgqr(context, q, tau(::2)))
    call expect_near([matmul(q, c(:3, :))], [a], "orgqr")
    row(1, :) = conjugate(c(:, 3))
    call ok(axeb_ormqr(context, qr, tau(::2), row, AXEB_RIGHT, AXEB_CONJUGATE_TRANSPOSE))
    call expect_near(row(1, :), conjugate(a(:, 3)), "ormqr on the right")
    call ok(axeb_ormqr(context, qr, tau(::2), c(:, 2)))
    call expect_near(c(:, 2), a(:, 2), "ormqr")
  end subroutine

  subroutine least_squares_meet_the_normal_equations()
    ELEMENT :: a(7, 3), spoiled(7, 3), b(7, 2), x(3, 2), both(7, 2), square(3, 3)
    type(axeb_report) :: report
    a = own(sample(7, 3))
    b = own(sample(7, 2)**2)
    call ok(axeb_dense_solve(context, a, b, x, report=report))
    call expect_near([matmul(transpose(conjugate(a)), matmul(a, x))], &
                     [matmul(transpose(conjugate(a)), b)], "the checked solve")
    call expect(report%method == "qr" .and. report%device == "cpu" .and. &
                report%backward_error < 1e-5 .and. report%condition_estimate >= 1, "its report")
    spoiled = a
    both = b
    call ok(axeb_gels(context, spoiled, both(:, 1)))
    spoiled = a
    call ok(axeb_gels(context, spoiled, both(:, 2:)))
    call expect_near([both(:3, :)], [x], "gels")

    square = a(:3, :)
    call ok(axeb_dense_solve(context, transpose(square), matmul(square, x(:, 1)), x(3:1:-1, 2), &
                             AXEB_TRANSPOSE))
    call expect_near(x(3:1:-1, 2), x(:, 1), "expressions as input")
  end subroutine

  subroutine a_dense_solver_keeps_its_factors()
    ELEMENT, target :: whole(10, 7)
    ELEMENT :: a(5, 5), x(5, 2), found(5, 2), rows(3, 5)
    type(axeb_dense_solver) :: solver
    whole = own(sample(10, 7))
    a = whole(2:6, 3:7)
    x = own(sample(5, 2) + 2)
    call refused(axeb_dense_solver_create(context, whole(::2, :5), solver), "A is used in place")
    call ok(axeb_dense_solver_create(context, whole(2:6, 3:7), solver))
    call ok(axeb_dense_solver_solve(solver, matmul(a, x), found))
    call expect_near([found], [x], "a first solve")
    call ok(axeb_dense_solver_solve(solver, matmul(x(:, 2), a), rows(2, :), AXEB_TRANSPOSE))
    call expect_near(rows(2, :), x(:, 2), "a transposed one, into a row")
    call axeb_dense_solver_destroy(solver)
    call expect(axeb_dense_solver_solve(solver, x, found) == AXEB_BAD_ARGUMENT, "once destroyed")
  end subroutine

  subroutine refinement_tells_whether_it_fell_back()
    ELEMENT :: a(5, 5), b(5), x(5)
    type(axeb_report) :: report
    a = own(sample(5, 5))
    b = a(:, 2)
    call ok(axeb_set_option(context, "method", "refine"))
    if (kind(a) == real64) then
      call ok(axeb_dense_solve(context, a, b, x, report=report))
      call expect(report%factor_precision == "single" .and. .not. report%fell_back, "refined")
      call expect(all(abs(x - [0, 1, 0, 0, 0]) < 1e-13), "to double precision")
      a(:, 3) = 0
      call expect(axeb_dense_solve(context, a, b, x, report=report) == AXEB_SINGULAR, "singular")
      call expect(report%method == "lu" .and. report%fell_back, "fell back")
    else
      call refused(axeb_dense_solve(context, a, b, x), "refine")
    end if
    call name_recipe()
  end subroutine

  subroutine empty_arrays_are_solved()
    ELEMENT :: a(4, 4), b(4, 2), x(4, 2)
    integer :: pivots(4)
    a = own(sample(4, 4))
    call ok(axeb_gesv(context, a(:0, :0), pivots(:0), b(:0, :)))
    call ok(axeb_dense_solve(context, a, b(:, :0), x(:, :0)))
    call ok(axeb_geqrf(context, a(:, 3:2), b(:0, 1)))
  end subroutine

  subroutine dense_files_read_back()
    ELEMENT :: a(5, 3)
    ELEMENT, allocatable :: matrix(:, :), vector(:)
    type(axeb_data) :: data
    a = own(sample(5, 3))
    call ok(axeb_write_dense(context, "fortran.mtx   ", a(::2, :)))
    call ok(axeb_data_load(context, "fortran.mtx", data))
    call ok(axeb_data_dense(data, matrix))
    call expect(all(shape(matrix) == 3) .and. all(abs(matrix - a(::2, :)) <= 0), "a matrix")
    call refused(axeb_data_dense(data, vector), "3 columns, so it is no vector")
    call axeb_data_destroy(data)
    call ok(axeb_write_dense(context, "fortran.mtx", a(2, :)))
    call ok(axeb_data_load(context, "fortran.mtx", data))
    call ok(axeb_data_dense(data, vector))
    call expect_near(vector, a(2, :), "a vector")
    call axeb_data_destroy(data)
  end subroutine
