! LU, QR and the checked solve on a grid. Every rank holds all the pivots, and all of tau.
module axeb_f_grid_dense
  use axeb_c_grids
  use axeb_f_distributed
  use axeb_f_grids
  use axeb_f_int32, only: view
  use axeb_f_lu, only: info_address
  use axeb_f_qr, only: tau_address
  use axeb_f_reports
  use axeb_f_transit
  use axeb_f_views
  implicit none
  private
  public :: axeb_mpi_getrf, axeb_mpi_getrs, axeb_mpi_gesv, axeb_mpi_solve, axeb_grid_workspace
  public :: axeb_mpi_geqrf, axeb_mpi_orgqr, axeb_mpi_ormqr, axeb_mpi_qr
  public :: axeb_mpi_dense_solver_create, axeb_mpi_dense_solver_solve
  public :: axeb_grid_dense_solver_destroy

  type, public :: axeb_grid_dense_solver
    type(c_ptr) :: handle = c_null_ptr
    type(axeb_grid), private :: grid
  end type

  interface axeb_mpi_geqrf
    module procedure mpi_geqrf
  end interface
  interface axeb_mpi_orgqr
    module procedure mpi_orgqr
  end interface
  interface axeb_mpi_ormqr
    module procedure mpi_ormqr
  end interface

contains

  type(c_ptr) function pivots_for(t, a, pivots, is_written) result(address)
    type(transit), intent(inout), target :: t
    type(axeb_distributed), intent(in) :: a
    integer, intent(in), optional, target :: pivots(:)
    logical, intent(in) :: is_written
    address = c_null_ptr
    if (present(pivots)) &
      address = t%pivots(view(pivots), min(a%rows%length, a%cols%length), is_written)
  end function

  integer function axeb_mpi_getrf(a, pivots, info) result(status)
    type(axeb_distributed), intent(in) :: a
    integer, intent(inout), optional, target :: pivots(:), info
    type(transit), target :: t
    type(c_distributed) :: ca
    type(c_ptr) :: cp
    t = transit_in(a%grid%context)
    ca = operand(t, "A", a, WRITTEN)
    cp = pivots_for(t, a, pivots, WRITTEN)
    call agree(t, a%grid)
    if (t%ok()) t%status = c_mpi_getrf(ca, cp, info_address(info))
    status = t%finish()
  end function

  integer function axeb_mpi_getrs(lu, pivots, b, op, info) result(status)
    type(axeb_distributed), intent(in) :: lu, b
    integer, intent(in), optional, target :: pivots(:)
    integer, intent(in), optional :: op
    integer, intent(inout), optional, target :: info
    type(transit), target :: t
    type(c_distributed) :: ca, cb
    type(c_ptr) :: cp
    t = transit_in(lu%grid%context)
    ca = operand(t, "A", lu, READ_ONLY)
    cp = pivots_for(t, lu, pivots, READ_ONLY)
    cb = operand(t, "B", b, WRITTEN)
    call agree(t, lu%grid)
    if (t%ok()) t%status = c_mpi_getrs(or_else(op, AXEB_PLAIN), ca, cp, cb, info_address(info))
    status = t%finish()
  end function

  integer function axeb_mpi_gesv(a, pivots, b, info) result(status)
    type(axeb_distributed), intent(in) :: a, b
    integer, intent(inout), optional, target :: pivots(:), info
    type(transit), target :: t
    type(c_distributed) :: ca, cb
    type(c_ptr) :: cp
    t = transit_in(a%grid%context)
    ca = operand(t, "A", a, WRITTEN)
    cp = pivots_for(t, a, pivots, WRITTEN)
    cb = operand(t, "B", b, WRITTEN)
    call agree(t, a%grid)
    if (t%ok()) t%status = c_mpi_gesv(ca, cp, cb, info_address(info))
    status = t%finish()
  end function

  integer function mpi_geqrf(a, tau) result(status)
    type(axeb_distributed), intent(in) :: a
    type(axeb_view), intent(in) :: tau
    type(transit) :: t
    type(c_distributed) :: ca
    type(c_ptr) :: ctau
    t = transit_in(a%grid%context)
    ca = operand(t, "A", a, WRITTEN)
    ctau = tau_address(t, tau, ca%type, a%rows%length, a%cols%length, WRITTEN)
    call agree(t, a%grid)
    if (t%ok()) t%status = c_mpi_geqrf(ca, ctau)
    status = t%finish()
  end function

  integer function mpi_orgqr(a, tau) result(status)
    type(axeb_distributed), intent(in) :: a
    type(axeb_view), intent(in) :: tau
    type(transit) :: t
    type(c_distributed) :: ca
    type(c_ptr) :: ctau
    t = transit_in(a%grid%context)
    ca = operand(t, "A", a, WRITTEN)
    ctau = t%vector("tau", tau, ca%type, tau%rows, READ_ONLY)
    call agree(t, a%grid)
    if (t%ok()) t%status = c_mpi_orgqr(ca, tau%rows, ctau)
    status = t%finish()
  end function

  integer function mpi_ormqr(qr, tau, c, side, op) result(status)
    type(axeb_distributed), intent(in) :: qr, c
    type(axeb_view), intent(in) :: tau
    integer, intent(in), optional :: side, op
    type(transit) :: t
    type(c_distributed) :: ca, cc
    type(c_ptr) :: ctau
    t = transit_in(qr%grid%context)
    ca = operand(t, "A", qr, READ_ONLY)
    ctau = tau_address(t, tau, ca%type, qr%rows%length, qr%cols%length, READ_ONLY)
    cc = operand(t, "C", c, WRITTEN)
    call agree(t, qr%grid)
    if (t%ok()) &
      t%status = c_mpi_ormqr(or_else(side, AXEB_LEFT), or_else(op, AXEB_PLAIN), ca, ctau, cc)
    status = t%finish()
  end function

  integer function axeb_mpi_qr(a, q, r) result(status)
    type(axeb_distributed), intent(in) :: a, q, r
    type(transit) :: t
    type(c_distributed) :: ca, cq, cr
    t = transit_in(a%grid%context)
    ca = operand(t, "A", a, READ_ONLY)
    cq = operand(t, "Q", q, WRITTEN)
    cr = operand(t, "R", r, WRITTEN)
    call agree(t, a%grid)
    if (t%ok()) t%status = c_mpi_qr(ca, cq, cr)
    status = t%finish()
  end function

  integer function axeb_mpi_solve(a, b, x, op, report) result(status)
    type(axeb_distributed), intent(in) :: a, b, x
    integer, intent(in), optional :: op
    type(axeb_report), intent(out), optional :: report
    type(transit) :: t
    type(c_distributed) :: ca, cb, cx
    type(c_report) :: found
    found = blank_report()
    t = transit_in(a%grid%context)
    ca = operand(t, "A", a, READ_ONLY)
    cb = operand(t, "B", b, READ_ONLY)
    cx = operand(t, "X", x, WRITTEN)
    call agree(t, a%grid)
    if (t%ok()) t%status = c_mpi_solve(or_else(op, AXEB_PLAIN), ca, cb, cx, found)
    call deliver(found, report)
    status = t%finish()
  end function

  integer function axeb_mpi_dense_solver_create(a, solver) result(status)
    type(axeb_distributed), intent(in) :: a
    type(axeb_grid_dense_solver), intent(out) :: solver
    type(transit) :: t
    type(c_distributed) :: ca
    t = transit_in(a%grid%context)
    ca = kept_operand(t, "A", a)
    call agree(t, a%grid)
    if (t%ok()) t%status = c_mpi_dense_solver_create(ca, solver%handle)
    if (t%ok()) solver%grid = a%grid
    status = t%finish()
  end function

  subroutine axeb_grid_dense_solver_destroy(solver)
    type(axeb_grid_dense_solver), intent(inout) :: solver
    type(axeb_grid) :: none
    call c_grid_dense_solver_destroy(solver%handle)
    solver = axeb_grid_dense_solver(grid=none)
  end subroutine

  integer function axeb_mpi_dense_solver_solve(solver, b, x, op, report) result(status)
    type(axeb_grid_dense_solver), intent(in) :: solver
    type(axeb_distributed), intent(in) :: b, x
    integer, intent(in), optional :: op
    type(axeb_report), intent(out), optional :: report
    type(transit) :: t
    type(c_distributed) :: cb, cx
    type(c_report) :: found
    found = blank_report()
    t = transit_in(solver%grid%context)
    cb = operand(t, "B", b, READ_ONLY)
    cx = operand(t, "X", x, WRITTEN)
    call agree(t, solver%grid)
    if (t%ok()) &
      t%status = c_mpi_dense_solver_solve(solver%handle, or_else(op, AXEB_PLAIN), cb, cx, found)
    call deliver(found, report)
    status = t%finish()
  end function

  integer function axeb_grid_workspace(routine, a, right_hand_sides, arrays, bytes) result(status)
    integer, intent(in) :: routine, right_hand_sides, arrays
    type(axeb_distributed), intent(in) :: a
    integer(long), intent(out) :: bytes
    status = c_grid_workspace(routine, layout_of(a), int(right_hand_sides, long), arrays, bytes)
  end function
end module
