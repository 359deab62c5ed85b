! The C functions of dense matrices.
module axeb_c_dense
  use axeb_c_structs
  implicit none

  interface
    integer(c_int) function c_getrf(context, a, pivots, info) bind(c, name="axeb_getrf")
      import
      type(c_ptr), value :: context, pivots, info
      type(c_dense) :: a
    end function

    integer(c_int) function c_getrs(context, op, lu, pivots, b, info) bind(c, name="axeb_getrs")
      import
      type(c_ptr), value :: context, pivots, info
      integer(c_int), value :: op
      type(c_dense) :: lu, b
    end function

    integer(c_int) function c_gesv(context, a, pivots, b, info) bind(c, name="axeb_gesv")
      import
      type(c_ptr), value :: context, pivots, info
      type(c_dense) :: a, b
    end function

    integer(c_int) function c_laswp(context, a, pivots, first, last, direction) &
        bind(c, name="axeb_laswp")
      import
      type(c_ptr), value :: context, pivots
      type(c_dense) :: a
      integer(c_int64_t), value :: first, last
      integer(c_int), value :: direction
    end function

    integer(c_int) function c_lange(context, norm, a, result) bind(c, name="axeb_lange")
      import
      type(c_ptr), value :: context
      integer(c_int), value :: norm
      type(c_dense) :: a
      real(c_double) :: result
    end function

    integer(c_int) function c_gecon(context, norm, lu, a_norm, rcond) bind(c, name="axeb_gecon")
      import
      type(c_ptr), value :: context
      integer(c_int), value :: norm
      type(c_dense) :: lu
      real(c_double), value :: a_norm
      real(c_double) :: rcond
    end function

    integer(c_int) function c_logdet(context, lu, pivots, log_modulus, sign) &
        bind(c, name="axeb_logdet")
      import
      type(c_ptr), value :: context, pivots
      type(c_dense) :: lu
      real(c_double) :: log_modulus, sign(2)
    end function

    type(c_ptr) function c_dense_device(context) bind(c, name="axeb_dense_device")
      import
      type(c_ptr), value :: context
    end function

    type(c_ptr) function c_dense_device_reason(context) bind(c, name="axeb_dense_device_reason")
      import
      type(c_ptr), value :: context
    end function

    integer(c_int) function c_geqrf(context, a, tau) bind(c, name="axeb_geqrf")
      import
      type(c_ptr), value :: context, tau
      type(c_dense) :: a
    end function

    integer(c_int) function c_orgqr(context, a, count, tau) bind(c, name="axeb_orgqr")
      import
      type(c_ptr), value :: context, tau
      type(c_dense) :: a
      integer(c_int64_t), value :: count
    end function

    integer(c_int) function c_ormqr(context, side, op, qr, tau, c) bind(c, name="axeb_ormqr")
      import
      type(c_ptr), value :: context, tau
      integer(c_int), value :: side, op
      type(c_dense) :: qr, c
    end function

    integer(c_int) function c_qr(context, a, q, r) bind(c, name="axeb_qr")
      import
      type(c_ptr), value :: context
      type(c_dense) :: a, q, r
    end function

    integer(c_int) function c_gels(context, op, a, b) bind(c, name="axeb_gels")
      import
      type(c_ptr), value :: context
      integer(c_int), value :: op
      type(c_dense) :: a, b
    end function

    integer(c_int) function c_dense_solve(context, op, a, b, x, report) &
        bind(c, name="axeb_dense_solve")
      import
      type(c_ptr), value :: context
      integer(c_int), value :: op
      type(c_dense) :: a, b, x
      type(c_report) :: report
    end function

    integer(c_int) function c_dense_solver_create(context, a, solver) &
        bind(c, name="axeb_dense_solver_create")
      import
      type(c_ptr), value :: context
      type(c_dense) :: a
      type(c_ptr) :: solver
    end function

    subroutine c_dense_solver_destroy(solver) bind(c, name="axeb_dense_solver_destroy")
      import
      type(c_ptr), value :: solver
    end subroutine

    integer(c_int) function c_dense_solver_solve(solver, op, b, x, report) &
        bind(c, name="axeb_dense_solver_solve")
      import
      type(c_ptr), value :: solver
      integer(c_int), value :: op
      type(c_dense) :: b, x
      type(c_report) :: report
    end function

    integer(c_int) function c_dense_workspace(context, routine, type, rows, cols, &
        right_hand_sides, arrays, bytes) bind(c, name="axeb_dense_workspace")
      import
      type(c_ptr), value :: context
      integer(c_int), value :: routine, type, arrays
      integer(c_int64_t), value :: rows, cols, right_hand_sides
      integer(c_int64_t) :: bytes
    end function
  end interface
end module
