! LU and the checked dense solve, for arrays of ELEMENT.

  type(axeb_view) function pivot_view(pivots)
    integer, intent(in), optional, target :: pivots(:)
    pivot_view = ABSENT
    if (present(pivots)) pivot_view = view(pivots)
  end function

  integer function getrf(context, a, pivots, info) result(status)
    type(axeb_context), intent(in) :: context
    ELEMENT, intent(inout), target :: a(:, :)
    integer, intent(inout), optional, target :: pivots(:), info
    status = axeb_getrf(context, view(a), pivot_view(pivots), info)
  end function

  integer function getrs(context, lu, pivots, b, op, info) result(status)
    type(axeb_context), intent(in) :: context
    ELEMENT, intent(in), target :: lu(:, :)
    integer, intent(in), optional, target :: pivots(:)
    ELEMENT, intent(inout), target :: b(:, :)
    integer, intent(in), optional :: op
    integer, intent(inout), optional, target :: info
    status = axeb_getrs(context, view(lu), pivot_view(pivots), view(b), op, info)
  end function

  integer function getrs_vector(context, lu, pivots, b, op, info) result(status)
    type(axeb_context), intent(in) :: context
    ELEMENT, intent(in), target :: lu(:, :)
    integer, intent(in), optional, target :: pivots(:)
    ELEMENT, intent(inout), target :: b(:)
    integer, intent(in), optional :: op
    integer, intent(inout), optional, target :: info
    status = axeb_getrs(context, view(lu), pivot_view(pivots), view(b), op, info)
  end function

  integer function gesv(context, a, pivots, b, info) result(status)
    type(axeb_context), intent(in) :: context
    ELEMENT, intent(inout), target :: a(:, :), b(:, :)
    integer, intent(inout), optional, target :: pivots(:), info
    status = axeb_gesv(context, view(a), pivot_view(pivots), view(b), info)
  end function

  integer function gesv_vector(context, a, pivots, b, info) result(status)
    type(axeb_context), intent(in) :: context
    ELEMENT, intent(inout), target :: a(:, :), b(:)
    integer, intent(inout), optional, target :: pivots(:), info
    status = axeb_gesv(context, view(a), pivot_view(pivots), view(b), info)
  end function

  integer function laswp(context, a, pivots, first, last, direction) result(status)
    type(axeb_context), intent(in) :: context
    ELEMENT, intent(inout), target :: a(:, :)
    integer, intent(in), target :: pivots(:)
    integer, intent(in), optional :: first, last, direction
    status = axeb_laswp(context, view(a), view(pivots), first, last, direction)
  end function

  integer function laswp_vector(context, a, pivots, first, last, direction) result(status)
    type(axeb_context), intent(in) :: context
    ELEMENT, intent(inout), target :: a(:)
    integer, intent(in), target :: pivots(:)
    integer, intent(in), optional :: first, last, direction
    status = axeb_laswp(context, view(a), view(pivots), first, last, direction)
  end function

  integer function lange(context, norm, a, value) result(status)
    type(axeb_context), intent(in) :: context
    integer, intent(in) :: norm
    ELEMENT, intent(in), target :: a(:, :)
    real(c_double), intent(out) :: value
    status = axeb_lange(context, norm, view(a), value)
  end function

  integer function gecon(context, norm, lu, a_norm, rcond) result(status)
    type(axeb_context), intent(in) :: context
    integer, intent(in) :: norm
    ELEMENT, intent(in), target :: lu(:, :)
    real(c_double), intent(in) :: a_norm
    real(c_double), intent(out) :: rcond
    status = axeb_gecon(context, norm, view(lu), a_norm, rcond)
  end function

  integer function logdet(context, lu, pivots, log_modulus, sign) result(status)
    type(axeb_context), intent(in) :: context
    ELEMENT, intent(in), target :: lu(:, :)
    integer, intent(in), optional, target :: pivots(:)
    real(c_double), intent(out) :: log_modulus
    complex(c_double), intent(out), optional :: sign
    status = axeb_logdet(context, view(lu), pivot_view(pivots), log_modulus, sign)
  end function

  integer function dense_solve(context, a, b, x, op, report) result(status)
    type(axeb_context), intent(in) :: context
    ELEMENT, intent(in), target :: a(:, :), b(:, :)
    ELEMENT, intent(inout), target :: x(:, :)
    integer, intent(in), optional :: op
    type(axeb_report), intent(out), optional :: report
    status = axeb_dense_solve(context, view(a), view(b), view(x), op, report)
  end function

  integer function dense_solve_vector(context, a, b, x, op, report) result(status)
    type(axeb_context), intent(in) :: context
    ELEMENT, intent(in), target :: a(:, :), b(:)
    ELEMENT, intent(inout), target :: x(:)
    integer, intent(in), optional :: op
    type(axeb_report), intent(out), optional :: report
    status = axeb_dense_solve(context, view(a), view(b), view(x), op, report)
  end function

  integer function dense_solver_create(context, a, solver) result(status)
    type(axeb_context), intent(in) :: context
    ELEMENT, intent(in), LASTING :: a(:, :)
    type(axeb_dense_solver), intent(out) :: solver
    status = axeb_dense_solver_create(context, axeb_view_of(a), solver)
  end function

  integer function dense_solver_solve(solver, b, x, op, report) result(status)
    type(axeb_dense_solver), intent(in) :: solver
    ELEMENT, intent(in), target :: b(:, :)
    ELEMENT, intent(inout), target :: x(:, :)
    integer, intent(in), optional :: op
    type(axeb_report), intent(out), optional :: report
    status = axeb_dense_solver_solve(solver, view(b), view(x), op, report)
  end function

  integer function dense_solver_solve_vector(solver, b, x, op, report) result(status)
    type(axeb_dense_solver), intent(in) :: solver
    ELEMENT, intent(in), target :: b(:)
    ELEMENT, intent(inout), target :: x(:)
    integer, intent(in), optional :: op
    type(axeb_report), intent(out), optional :: report
    status = axeb_dense_solver_solve(solver, view(b), view(x), op, report)
  end function
