! The sparse calls, for vectors of ELEMENT.

#include "optional.F90"

  integer function sparse_set_values(matrix, values) result(status)
    type(axeb_sparse), intent(in) :: matrix
    ELEMENT, intent(in), target :: values(:)
    status = axeb_sparse_set_values(matrix, view(values))
  end function

  integer function sparse_multiply(matrix, x, y, alpha, beta) result(status)
    type(axeb_sparse), intent(in) :: matrix
    ELEMENT, intent(in), target :: x(:)
    ELEMENT, intent(inout), target :: y(:)
    class(*), intent(in), optional :: alpha, beta
    status = axeb_sparse_multiply(matrix, view(x), view(y), alpha, beta)
  end function

  integer function triangular_solve(triangular, b, x) result(status)
    type(axeb_triangular), intent(in) :: triangular
    ELEMENT, intent(in), target :: b(:)
    ELEMENT, intent(inout), target :: x(:)
    status = axeb_triangular_solve(triangular, view(b), view(x))
  end function

  integer function ilu_refactor(ilu, values) result(status)
    type(axeb_ilu), intent(in) :: ilu
    ELEMENT, intent(in), target :: values(:)
    status = axeb_ilu_refactor(ilu, view(values))
  end function

  integer function ilu_apply(ilu, r, z) result(status)
    type(axeb_ilu), intent(in) :: ilu
    ELEMENT, intent(in), target :: r(:)
    ELEMENT, intent(inout), target :: z(:)
    status = axeb_ilu_apply(ilu, view(r), view(z))
  end function

  integer function ilu_apply_ordered(ilu, r, z) result(status)
    type(axeb_ilu), intent(in) :: ilu
    ELEMENT, intent(in), target :: r(:)
    ELEMENT, intent(inout), target :: z(:)
    status = axeb_ilu_apply_ordered(ilu, view(r), view(z))
  end function

  integer function ilu_factors(ilu, values) result(status)
    type(axeb_ilu), intent(in) :: ilu
    ELEMENT, intent(inout), target :: values(:)
    status = axeb_ilu_factors(ilu, view(values))
  end function

  integer function sparse_solve(matrix, b, x, guess, report) result(status)
    type(axeb_sparse), intent(in) :: matrix
    ELEMENT, intent(in), target :: b(:)
    ELEMENT, intent(inout), target :: x(:)
    ELEMENT, intent(in), optional, target :: guess(:)
    type(axeb_report), intent(out), optional :: report
    status = axeb_sparse_solve(matrix, view(b), view(x), optional_view(guess), report)
  end function

  recursive integer function solver_solve(solver, b, x, guess, report) result(status)
    type(axeb_solver), intent(in) :: solver
    ELEMENT, intent(in), target :: b(:)
    ELEMENT, intent(inout), target :: x(:)
    ELEMENT, intent(in), optional, target :: guess(:)
    type(axeb_report), intent(out), optional :: report
    status = axeb_solver_solve(solver, view(b), view(x), optional_view(guess), report)
  end function

  recursive integer function solve_columns(solver, b, x, guess, op, report) result(status)
    type(axeb_solver), intent(in) :: solver
    ELEMENT, intent(in), target :: b(:, :)
    ELEMENT, intent(inout), target :: x(:, :)
    ELEMENT, intent(in), optional, target :: guess(:, :)
    integer, intent(in), optional :: op
    type(axeb_report), intent(out), optional :: report
    type(axeb_view) :: start
    start = ABSENT
    if (present(guess)) start = view(guess)
    status = axeb_solver_solve_many(solver, view(b), view(x), start, op, report)
  end function

  recursive integer function solve_column(solver, b, x, guess, op, report) result(status)
    type(axeb_solver), intent(in) :: solver
    ELEMENT, intent(in), target :: b(:)
    ELEMENT, intent(inout), target :: x(:)
    ELEMENT, intent(in), optional, target :: guess(:)
    integer, intent(in), optional :: op
    type(axeb_report), intent(out), optional :: report
    status = axeb_solver_solve_many(solver, view(b), view(x), optional_view(guess), op, report)
  end function

  recursive integer function apply_at(self, r, z, rows)
    class(TYPED_PRECONDITIONER), intent(inout) :: self
    type(c_ptr), value :: r, z
    integer(long), intent(in) :: rows
    ELEMENT, pointer :: from(:), to(:)
    ELEMENT :: none(0, 2)
    if (rows == 0) then
      apply_at = self%apply(none(:, 1), none(:, 2))
    else
      call c_f_pointer(r, from, [rows])
      call c_f_pointer(z, to, [rows])
      apply_at = self%apply(from, to)
    end if
  end function

  integer function scalar_type()
    scalar_type = TAG
  end function
