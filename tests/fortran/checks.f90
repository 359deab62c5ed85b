! What the tests share. A failed check is printed and counted, and the test goes on.
module checks
  use, intrinsic :: iso_fortran_env, only: error_unit, int64, real32, real64
  use axeb
  implicit none

  type(axeb_context), save :: context
  character(40), save :: subject = ""
  integer, save, private :: made = 0, failed = 0

  ! Stops the solve at that iteration.
  type, extends(axeb_monitor) :: listener
    integer :: last = huge(0), heard = 0
    real(real64) :: residuals(0:999) = -1
  contains
    procedure :: hear
  end type

contains

  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    made = made + 1
    if (holds) return
    failed = failed + 1
    write (error_unit, "(4a)") "FAILED, ", trim(subject), ": ", what
  end subroutine

  subroutine ok(status)
    integer, intent(in) :: status
    call expect(status == AXEB_OK, axeb_status_name(status) // ": " // axeb_message(context))
  end subroutine

  subroutine fails(status, expected, words)
    integer, intent(in) :: status, expected
    character(*), intent(in) :: words
    call expect(status == expected .and. index(axeb_message(context), words) > 0, "wanted '" // &
                words // "', got " // axeb_status_name(status) // ": " // axeb_message(context))
  end subroutine

  subroutine refused(status, words)
    integer, intent(in) :: status
    character(*), intent(in) :: words
    call fails(status, AXEB_BAD_ARGUMENT, words)
  end subroutine

  ! Without arguments, both are left to the library again.
  subroutine name_recipe(method, precond)
    character(*), intent(in), optional :: method, precond
    if (present(method) .and. present(precond)) then
      call ok(axeb_set_option(context, "method", method))
      call ok(axeb_set_option(context, "precond", precond))
    else
      call ok(axeb_set_option(context, "method"))
      call ok(axeb_set_option(context, "precond"))
    end if
  end subroutine

  subroutine conclude()
    call axeb_context_destroy(context)
    print "(i0, a, i0, a)", made, " checks, ", failed, " failed"
    if (failed > 0) error stop 1
  end subroutine

  ! The same on every rank, of full rank, and in need of pivoting.
  function sample(rows, cols) result(a)
    integer, intent(in) :: rows, cols
    complex(real64) :: a(rows, cols)
    integer :: i, j
    do concurrent (i = 1:rows, j = 1:cols)
      a(i, j) = cmplx(sin(1.0_real64 * i * i * j + 3 * j * j), cos(2.0_real64 * i * j + i), real64)
    end do
  end function

  ! Dominant on its diagonal, not symmetric, and with fill that ILU(0) drops.
  function banded(n) result(a)
    integer, intent(in) :: n
    complex(real64) :: a(n, n)
    integer :: i, j
    a = sample(n, n)
    do concurrent (i = 1:n, j = 1:n)
      if (i == j) a(i, j) = a(i, j) + 7
      if (all(abs(i - j) /= [0, 1, 5])) a(i, j) = 0
    end do
  end function

  ! The matrix [2 0; 1 3], with the right-hand side (2, 7).
  subroutine write_harwell_boeing(path)
    character(*), intent(in) :: path
    integer :: unit
    open (newunit=unit, file=path, action="write")
    write (unit, "(a, t73, a)") "A triangle", "TRIANGLE"
    write (unit, "(5i14)") 4, 1, 1, 1, 1
    write (unit, "(a, t15, 4i14)") "RUA", 2, 2, 3, 0
    write (unit, "(a, t17, a, t33, a, t53, a)") "(3I4)", "(3I4)", "(3E16.8)", "(3E16.8)"
    write (unit, "(a, t15, 2i14)") "F", 1, 0
    write (unit, "(3i4)") 1, 3, 4, 1, 2, 2
    write (unit, "(3e16.8)") 2.0, 1.0, 3.0, 2.0, 7.0
    close (unit)
  end subroutine

  ! The values that go with it are pack(transpose(a), transpose(held)).
  subroutine pattern_of(held, offsets, columns)
    logical, intent(in) :: held(:, :)
    integer, allocatable, intent(out) :: offsets(:), columns(:)
    integer :: i
    offsets = [(1 + count(held(:i, :)), i = 0, size(held, 1))]
    columns = pack(spread([(i, i = 1, size(held, 2))], 2, size(held, 1)), transpose(held))
  end subroutine

  integer function hear(self, iteration, relative_residual)
    class(listener), intent(inout) :: self
    integer, intent(in) :: iteration
    real(real64), intent(in) :: relative_residual
    self%heard = self%heard + 1
    self%residuals(iteration) = relative_residual
    hear = merge(1, 0, iteration >= self%last)
  end function
end module
