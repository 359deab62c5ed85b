! The checked dense solves on views, and what can be asked about any dense call.
module axeb_f_dense
  use axeb_c_dense
  use axeb_f_contexts
  use axeb_f_reports
  use axeb_f_text
  use axeb_f_transit
  use axeb_f_views
  implicit none
  private
  public :: axeb_dense_solve, axeb_dense_device, axeb_dense_device_reason, axeb_dense_workspace
  public :: axeb_dense_solver_create, axeb_dense_solver_solve, axeb_dense_solver_destroy

  type, public :: axeb_dense_solver
    type(c_ptr) :: handle = c_null_ptr
    type(c_ptr), private :: context = c_null_ptr
  end type

  interface axeb_dense_solve
    module procedure dense_solve
  end interface
  interface axeb_dense_solver_create
    module procedure dense_solver_create
  end interface
  interface axeb_dense_solver_solve
    module procedure dense_solver_solve
  end interface

contains

  integer function dense_solve(context, a, b, x, op, report) result(status)
    type(axeb_context), intent(in) :: context
    type(axeb_view), intent(in) :: a, b, x
    integer, intent(in), optional :: op
    type(axeb_report), intent(out), optional :: report
    type(transit) :: t
    type(c_dense) :: ca, cb, cx
    type(c_report) :: found
    found = blank_report()
    t = transit_in(context%handle)
    ca = t%matrix("A", a, READ_ONLY)
    cb = t%matrix("B", b, READ_ONLY)
    cx = t%matrix("X", x, WRITTEN)
    if (t%ok()) t%status = c_dense_solve(t%context, or_else(op, AXEB_PLAIN), ca, cb, cx, found)
    call deliver(found, report)
    status = t%finish()
  end function

  integer function dense_solver_create(context, a, solver) result(status)
    type(axeb_context), intent(in) :: context
    type(axeb_view), intent(in) :: a
    type(axeb_dense_solver), intent(out) :: solver
    type(transit) :: t
    type(c_dense) :: ca
    t = transit_in(context%handle)
    ca = t%kept_matrix("A", a)
    if (t%ok()) t%status = c_dense_solver_create(t%context, ca, solver%handle)
    if (t%ok()) solver%context = t%context
    status = t%finish()
  end function

  subroutine axeb_dense_solver_destroy(solver)
    type(axeb_dense_solver), intent(inout) :: solver
    call c_dense_solver_destroy(solver%handle)
    solver = axeb_dense_solver()
  end subroutine

  integer function dense_solver_solve(solver, b, x, op, report) result(status)
    type(axeb_dense_solver), intent(in) :: solver
    type(axeb_view), intent(in) :: b, x
    integer, intent(in), optional :: op
    type(axeb_report), intent(out), optional :: report
    type(transit) :: t
    type(c_dense) :: cb, cx
    type(c_report) :: found
    found = blank_report()
    t = transit_in(solver%context)
    cb = t%matrix("B", b, READ_ONLY)
    cx = t%matrix("X", x, WRITTEN)
    if (t%ok()) &
      t%status = c_dense_solver_solve(solver%handle, or_else(op, AXEB_PLAIN), cb, cx, found)
    call deliver(found, report)
    status = t%finish()
  end function

  function axeb_dense_device(context) result(text)
    type(axeb_context), intent(in) :: context
    character(:), allocatable :: text
    call read_text(c_dense_device(context%handle), text)
  end function

  function axeb_dense_device_reason(context) result(text)
    type(axeb_context), intent(in) :: context
    character(:), allocatable :: text
    call read_text(c_dense_device_reason(context%handle), text)
  end function

  integer function axeb_dense_workspace(context, routine, type, rows, cols, right_hand_sides, &
                                        arrays, bytes) result(status)
    type(axeb_context), intent(in) :: context
    integer, intent(in) :: routine, type, rows, cols, right_hand_sides, arrays
    integer(long), intent(out) :: bytes
    status = c_dense_workspace(context%handle, routine, type, int(rows, long), int(cols, long), &
                               int(right_hand_sides, long), arrays, bytes)
  end function
end module
