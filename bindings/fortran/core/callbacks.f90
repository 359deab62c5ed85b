! Monitors and preconditioners are objects of the caller's. The library reaches them through the
! two functions here. Any result but 0 ends the solve with AXEB_STOPPED.
module axeb_f_callbacks
  use axeb_c_structs
  use axeb_f_operands
  use axeb_f_transit
  use axeb_f_views
  implicit none
  private
  public :: make_hooks, hook_monitor, hook_preconditioner, copy_history

  type, abstract, public :: axeb_monitor
  contains
    procedure(hear), deferred :: hear
  end type

  ! gfortran orders one type's procedures by chance, which an unrelated change can alter. So each
  ! type here adds only one, and a caller's compiled type fits a later library.
  type, abstract :: typed
  contains
    procedure(scalar_type), deferred, nopass :: scalar_type
  end type

  ! Callers extend one of its four children, which take arrays.
  type, abstract, public, extends(typed) :: preconditioner
    type(c_ptr) :: stream = c_null_ptr ! on a GPU, where the work must go
  contains
    procedure(apply_at), deferred :: apply_at
  end type

  ! What C knows as `user`. It is allocated, so that a solver's handle may be copied.
  type, public :: hooks
    class(axeb_monitor), pointer :: monitor => null()
    class(preconditioner), pointer :: precond => null()
    integer(long) :: rows = 0
  end type

  abstract interface
    integer function hear(self, iteration, relative_residual)
      import
      class(axeb_monitor), intent(inout) :: self
      integer, intent(in) :: iteration
      real(c_double), intent(in) :: relative_residual
    end function

    integer function apply_at(self, r, z, rows)
      import
      class(preconditioner), intent(inout) :: self
      type(c_ptr), value :: r, z
      integer(long), intent(in) :: rows
    end function

    integer function scalar_type()
    end function
  end interface

contains

  subroutine make_hooks(t, a, h)
    type(transit), intent(inout) :: t
    type(outline), intent(in) :: a
    type(hooks), pointer, intent(out) :: h
    integer :: stat
    allocate (h, source=hooks(rows=a%rows), stat=stat)
    call t%check_allocation(stat, "a solver")
  end subroutine

  ! These two give the function that C is to call, or null to have none.

  type(c_funptr) function hook_monitor(h, monitor) result(callback)
    type(hooks), intent(inout) :: h
    class(axeb_monitor), optional, target :: monitor
    callback = c_null_funptr
    if (.not. present(monitor)) return
    h%monitor => monitor
    callback = c_funloc(call_monitor)
  end function

  type(c_funptr) function hook_preconditioner(t, a, h, precond) result(callback)
    type(transit), intent(inout) :: t
    type(outline), intent(in) :: a
    type(hooks), intent(inout) :: h
    class(preconditioner), optional, target :: precond
    callback = c_null_funptr
    if (.not. present(precond)) return
    if (precond%scalar_type() /= a%type) then
      call t%refuse("the preconditioner is " // trim(type_name(precond%scalar_type())) // &
                    ", but the matrix is " // type_name(a%type))
      return
    end if
    h%precond => precond
    callback = c_funloc(call_preconditioner)
  end function

  recursive integer(c_int) function call_monitor(user, iteration, relative_residual) &
      bind(c, name="axeb_fortran_call_monitor")
    type(c_ptr), value :: user
    integer(c_int64_t), value :: iteration
    real(c_double), value :: relative_residual
    type(hooks), pointer :: h
    call c_f_pointer(user, h)
    call_monitor = h%monitor%hear(int(iteration), relative_residual)
  end function

  recursive integer(c_int) function call_preconditioner(user, r, z, stream) &
      bind(c, name="axeb_fortran_call_preconditioner")
    type(c_ptr), value :: user, r, z, stream
    type(hooks), pointer :: h
    call c_f_pointer(user, h)
    h%precond%stream = stream
    call_preconditioner = h%precond%apply_at(r, z, h%rows)
  end function

  function copy_history(address, count) result(history)
    type(c_ptr), intent(in) :: address
    integer(long), intent(in) :: count
    real(c_double) :: history(count)
    real(c_double), pointer :: kept(:)
    if (count == 0) return
    call c_f_pointer(address, kept, [count])
    history = kept
  end function
end module
