! Block-cyclic matrices. Making one cannot fail: what is wrong with it is told to all ranks by the
! call that it is passed to.
module axeb_f_distributed
  use axeb_c_grids
  use axeb_f_grids
  use axeb_f_text
  use axeb_f_transit
  use axeb_f_views
  implicit none
  private
  public :: axeb_distributed_of, axeb_distributed_submatrix
  public :: operand, kept_operand, layout_of

  type, public :: axeb_distributed
    type(axeb_grid) :: grid
    type(axeb_axis) :: rows, cols
    type(axeb_view) :: local ! this rank's entries
    character(120), private :: fault = ""
  end type

  interface axeb_distributed_of
    module procedure on_axes, described
  end interface

contains

  ! The array may be larger than this rank's part. A vector holds its columns one after another.
  type(axeb_distributed) function on_axes(grid, rows, cols, local) result(a)
    type(axeb_grid), intent(in) :: grid
    type(axeb_axis), intent(in) :: rows, cols
    type(axeb_view), intent(in) :: local
    integer(long) :: held(2)
    held = axeb_local_shape(grid, rows, cols)
    a = fitted(axeb_distributed(grid, rows, cols, local), held(1))
  end function

  ! ScaLAPACK's descriptor of 9 entries, or PBLAS's of 11. Its BLACS context is not read.
  type(axeb_distributed) function described(grid, descriptor, local) result(a)
    type(axeb_grid), intent(in) :: grid
    integer, intent(in) :: descriptor(:)
    type(axeb_view), intent(in) :: local
    integer :: d(11)
    d = reshape(descriptor, [11], pad=[0])
    if (d(1) == 1 .and. size(descriptor) >= 9) then
      d(5:) = [0, 0, d(5:9)]
    else if (d(1) /= 2 .or. size(descriptor) < 11) then
      a = axeb_distributed(grid, axeb_axis(), axeb_axis(), local)
      a%fault = "the descriptor is neither of type 1 with 9 entries, nor of type 2 with 11"
      return
    end if
    a = fitted(axeb_distributed(grid, axeb_axis(d(3), d(7), d(9), d(5)), &
                                axeb_axis(d(4), d(8), d(10), d(6)), local), int(d(11), long))
    if (a%fault /= "" .or. is_empty(a%local) .or. a%local%cols == 1) return
    if (local%cols > 1 .and. local%rows /= d(11) .and. local%across /= d(11) * local%down) &
      a%fault = filled_in("the descriptor's LLD is #, but the local array has # rows", &
                          [int(d(11), long), local%rows])
  end function

  ! Cuts the local array to this rank's part. Columns that lie in a vector are `leading` apart.
  type(axeb_distributed) function fitted(given, leading) result(a)
    type(axeb_distributed), intent(in) :: given
    integer(long), intent(in) :: leading
    integer(long) :: held(2), has(2), needs
    a = given
    held = axeb_local_shape(a%grid, a%rows, a%cols)
    has = [a%local%rows, a%local%cols]
    a%local%rows = held(1)
    a%local%cols = held(2)
    if (is_empty(a%local) .or. all(has >= held)) return
    needs = (held(2) - 1) * leading + held(1)
    if (has(2) /= 1 .or. held(2) == 1) then
      a%fault = filled_in("the local array is # x #, but this rank holds # x #", [has, held])
    else if (leading < held(1)) then
      a%fault = filled_in("the descriptor's LLD is #, but this rank holds # rows", &
                          [leading, held(1)])
    else if (has(1) < needs) then
      a%fault = filled_in("the local array has # elements, but needs # for this rank's # x #", &
                          [has(1), needs, held])
    else
      a%local%across = leading * a%local%down
    end if
  end function

  ! It starts at ScaLAPACK's (IA, JA).
  type(axeb_distributed) function axeb_distributed_submatrix(a, row, col, rows, cols) result(part)
    type(axeb_distributed), intent(in) :: a
    integer, intent(in) :: row, col, rows, cols
    type(c_distributed) :: layout
    type(axeb_axis) :: above, before
    part = a
    if (a%fault /= "") return
    layout = c_distributed_submatrix(layout_of(a), row - 1_long, col - 1_long, int(rows, long), &
                                     int(cols, long))
    part%rows = layout%rows
    part%cols = layout%cols
    above = a%rows
    before = a%cols
    above%length = row - 1
    before%length = col - 1
    part%local = axeb_view(a%local%type, 0, 0)
    if (part%rows%length >= 0) &
      part%local = part_of(a%local, int(axeb_local_shape(a%grid, above, before), long), &
                           int(axeb_local_shape(a%grid, part%rows, part%cols), long))
  end function

  type(c_distributed) function layout_of(a)
    type(axeb_distributed), intent(in) :: a
    layout_of = c_distributed(a%grid%handle, a%local%type, a%rows, a%cols, &
                              max(a%local%rows, 1_long))
  end function

  type(c_distributed) function operand(t, name, a, is_written)
    type(transit), intent(inout) :: t
    character(*), intent(in) :: name
    type(axeb_distributed), intent(in) :: a
    logical, intent(in) :: is_written
    call refuse_fault(t, name, a)
    operand = with_values(a, t%matrix(name, a%local, is_written))
  end function

  ! For a matrix that is read after the call.
  type(c_distributed) function kept_operand(t, name, a)
    type(transit), intent(inout) :: t
    character(*), intent(in) :: name
    type(axeb_distributed), intent(in) :: a
    call refuse_fault(t, name, a)
    kept_operand = with_values(a, t%kept_matrix(name, a%local))
  end function

  subroutine refuse_fault(t, name, a)
    type(transit), intent(inout) :: t
    character(*), intent(in) :: name
    type(axeb_distributed), intent(in) :: a
    if (a%fault /= "" .and. a%grid%row >= 0) call t%refuse(name // ": " // a%fault)
  end subroutine

  type(c_distributed) function with_values(a, local)
    type(axeb_distributed), intent(in) :: a
    type(c_dense), intent(in) :: local
    with_values = layout_of(a)
    with_values%stride = local%stride
    with_values%values = local%values
  end function
end module
