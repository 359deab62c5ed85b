! Checked sparse solves, on views. They are recursive since a preconditioner may make one.
module axeb_f_solvers
  use axeb_c_sparse
  use axeb_f_callbacks
  use axeb_f_operands
  use axeb_f_reports
  use axeb_f_sparse
  use axeb_f_transit
  use axeb_f_views
  implicit none
  private
  public :: axeb_sparse_solve, axeb_solver_create, axeb_solver_destroy, axeb_solver_solve
  public :: axeb_solver_set_preconditioner, axeb_solver_set_monitor, axeb_solver_history
  public :: axeb_solver_solve_many

  type, public :: axeb_solver
    type(c_ptr) :: handle = c_null_ptr
    type(outline), private :: a
    type(hooks), pointer, private :: hooks => null()
  end type

  interface axeb_sparse_solve
    module procedure sparse_solve
  end interface
  interface axeb_solver_solve
    module procedure solver_solve
  end interface
  interface axeb_solver_solve_many
    module procedure solver_solve_many
  end interface

contains

  integer function sparse_solve(matrix, b, x, guess, report) result(status)
    type(axeb_sparse), intent(in) :: matrix
    type(axeb_view), intent(in) :: b, x
    type(axeb_view), intent(in), optional :: guess
    type(axeb_report), intent(out), optional :: report
    status = solve(c_sparse_solve, matrix%handle, matrix%a, b, x, guess, report)
  end function

  recursive integer function solver_solve(solver, b, x, guess, report) result(status)
    type(axeb_solver), intent(in) :: solver
    type(axeb_view), intent(in) :: b, x
    type(axeb_view), intent(in), optional :: guess
    type(axeb_report), intent(out), optional :: report
    status = solve(c_solver_solve, solver%handle, solver%a, b, x, guess, report)
  end function

  recursive integer function solve(routine, handle, a, b, x, guess, report) result(status)
    procedure(c_solver_solve) :: routine
    type(c_ptr), intent(in) :: handle
    type(outline), intent(in) :: a
    type(axeb_view), intent(in) :: b, x
    type(axeb_view), intent(in), optional :: guess
    type(axeb_report), intent(out), optional :: report
    type(transit) :: t
    type(solve_addresses) :: c
    type(c_report) :: found
    found = blank_report()
    t = transit_in(a%context)
    c = solve_operands(t, a, b, x, guess)
    if (t%ok()) t%status = routine(handle, c%b, c%guess, c%x, found)
    call deliver(found, report)
    status = t%finish()
  end function

  recursive integer function solver_solve_many(solver, b, x, guess, op, report) result(status)
    type(axeb_solver), intent(in) :: solver
    type(axeb_view), intent(in) :: b, x
    type(axeb_view), intent(in), optional :: guess
    integer, intent(in), optional :: op
    type(axeb_report), intent(out), optional :: report
    type(transit) :: t
    type(c_dense), target :: cb, cx, cguess
    type(c_ptr) :: start
    type(c_report) :: found
    found = blank_report()
    t = transit_in(solver%a%context)
    cb = t%matrix("B", b, READ_ONLY)
    cx = t%matrix("X", x, WRITTEN)
    start = c_null_ptr
    if (is_given(guess)) then
      cguess = t%matrix("the guess", guess, READ_ONLY)
      start = c_loc(cguess)
    end if
    if (t%ok()) t%status = &
      c_solver_solve_many(solver%handle, or_else(op, AXEB_PLAIN), cb, start, cx, found)
    call deliver(found, report)
    status = t%finish()
  end function

  integer function axeb_solver_create(matrix, solver) result(status)
    type(axeb_sparse), intent(in) :: matrix
    type(axeb_solver), intent(out) :: solver
    type(transit) :: t
    solver%a = matrix%a
    t = transit_in(matrix%a%context)
    call make_hooks(t, matrix%a, solver%hooks)
    if (t%ok()) t%status = c_solver_create(matrix%handle, solver%handle)
    if (.not. t%ok()) call axeb_solver_destroy(solver)
    status = t%finish()
  end function

  subroutine axeb_solver_destroy(solver)
    type(axeb_solver), intent(inout) :: solver
    call c_solver_destroy(solver%handle)
    if (associated(solver%hooks)) deallocate (solver%hooks)
    solver = axeb_solver(a=outline())
  end subroutine

  ! The object must be a target that outlasts its use. Leaving it out removes it.
  integer function axeb_solver_set_preconditioner(solver, precond) result(status)
    type(axeb_solver), intent(in) :: solver
    class(preconditioner), intent(inout), optional, target :: precond
    type(transit) :: t
    type(c_funptr) :: callback
    t = transit_in(solver%a%context)
    callback = c_null_funptr
    if (t%ok()) callback = hook_preconditioner(t, solver%a, solver%hooks, precond)
    if (t%ok()) t%status = c_solver_set_preconditioner(solver%handle, callback, c_loc(solver%hooks))
    status = t%finish()
  end function

  ! Likewise.
  integer function axeb_solver_set_monitor(solver, monitor) result(status)
    type(axeb_solver), intent(in) :: solver
    class(axeb_monitor), intent(inout), optional, target :: monitor
    status = AXEB_BAD_ARGUMENT
    if (associated(solver%hooks)) status = &
      c_solver_set_monitor(solver%handle, hook_monitor(solver%hooks, monitor), c_loc(solver%hooks))
  end function

  ! The first element is the estimate before any iteration.
  function axeb_solver_history(solver) result(history)
    type(axeb_solver), intent(in) :: solver
    real(c_double), allocatable :: history(:)
    type(c_ptr) :: address
    integer(long) :: count
    address = c_solver_history(solver%handle, count)
    history = copy_history(address, count)
  end function
end module
