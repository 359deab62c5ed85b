! The arrays of one call on their way to C and back. Each is checked, and passed where it lies if C
! can describe it. Any other is packed into a copy. After a refusal the later steps do nothing.
module axeb_f_transit
  use axeb_c_contexts
  use axeb_f_text
  use axeb_f_views
  implicit none
  private
  public :: transit_in

  logical, parameter, public :: READ_ONLY = .false., WRITTEN = .true.
  integer, parameter :: MOST_ARRAYS = 3

  type :: stand_in
    type(axeb_view) :: original, packed
    logical :: is_written = .false.
    complex(c_double), pointer :: room(:) => null()
  end type

  type, public :: transit
    type(c_ptr) :: context = c_null_ptr
    integer :: status = AXEB_OK
    integer, private :: count = 0
    type(stand_in), private :: stand_ins(MOST_ARRAYS)
    type(c_pivots), private :: held_pivots
  contains
    procedure :: ok, refuse, check_allocation, matrix, kept_matrix, vector, indices, pivots, csr
    procedure :: finish
  end type

  interface
    type(c_ptr) function memcpy(to, from, bytes) bind(c, name="memcpy")
      import
      type(c_ptr), value :: to, from
      integer(c_size_t), value :: bytes
    end function
  end interface

contains

  type(transit) function transit_in(context) result(t)
    type(c_ptr), intent(in) :: context
    t%context = context
    if (.not. c_associated(context)) t%status = AXEB_BAD_ARGUMENT
  end function

  pure logical function ok(t)
    class(transit), intent(in) :: t
    ok = t%status == AXEB_OK
  end function

  ! Each # in the cause stands for one of the numbers.
  subroutine refuse(t, cause, numbers)
    class(transit), intent(inout) :: t
    character(*), intent(in) :: cause
    integer(long), intent(in), optional :: numbers(:)
    if (.not. t%ok()) return
    if (present(numbers)) then
      t%status = c_fail(t%context, AXEB_BAD_ARGUMENT, terminated(filled_in(cause, numbers)))
    else
      t%status = c_fail(t%context, AXEB_BAD_ARGUMENT, terminated(cause))
    end if
  end subroutine

  subroutine check_allocation(t, stat, what)
    class(transit), intent(inout) :: t
    integer, intent(in) :: stat
    character(*), intent(in) :: what
    if (stat == 0 .or. .not. t%ok()) return
    t%status = c_fail(t%context, AXEB_OUT_OF_MEMORY, terminated("out of host memory for " // what))
  end subroutine

  type(c_dense) function matrix(t, name, a, is_written)
    class(transit), intent(inout) :: t
    character(*), intent(in) :: name
    type(axeb_view), intent(in) :: a
    logical, intent(in) :: is_written
    matrix = c_dense(a%type, a%rows, a%cols, max(a%rows, 1_long), a%address)
    if (a%rows < 0 .or. a%cols < 0) call t%refuse(name // " has a size that is negative or no " // &
      "integer, or a stride less than its rows, or is a submatrix that is out of bounds")
    if (a%type == COMPONENT) &
      call t%refuse(name // " is a view of a component, which this compiler cannot make")
    if (.not. t%ok() .or. is_empty(a)) return
    if (.not. c_associated(a%address)) then
      call t%refuse(name // " has a null address")
    else if (.not. lies_by_columns(a)) then
      matrix%values = pack_copy(t, name, a, is_written)
    else if (a%cols > 1) then
      matrix%stride = a%across / element_bytes(a%type)
    end if
  end function

  ! One that C reads after the call has ended, so no copy can stand in for it.
  type(c_dense) function kept_matrix(t, name, a)
    class(transit), intent(inout) :: t
    character(*), intent(in) :: name
    type(axeb_view), intent(in) :: a
    if (.not. (is_empty(a) .or. a%type == COMPONENT .or. lies_by_columns(a))) &
      call t%refuse(name // " is used in place, so its columns must be in order and have no gaps")
    kept_matrix = t%matrix(name, a, READ_ONLY)
  end function

  logical function lies_by_columns(a)
    type(axeb_view), intent(in) :: a
    integer(long) :: bytes
    bytes = element_bytes(a%type)
    lies_by_columns = (a%rows == 1 .or. a%down == bytes) .and. &
                      (a%cols == 1 .or. a%across >= a%rows * bytes .and. mod(a%across, bytes) == 0)
  end function

  type(c_ptr) function vector(t, name, x, type, length, is_written)
    class(transit), intent(inout) :: t
    character(*), intent(in) :: name
    type(axeb_view), intent(in) :: x
    integer, intent(in) :: type
    integer(long), intent(in) :: length
    logical, intent(in) :: is_written
    type(c_dense) :: column
    if (x%type /= type) call t%refuse(name // " is " // trim(type_name(x%type)) // &
                                      ", but the matrix is " // type_name(type))
    if (x%cols /= 1) call t%refuse(name // " has # columns, but must be a vector", [x%cols])
    if (x%rows /= length .and. min(x%rows, length) >= 0) &
      call t%refuse(name // " has # elements, but needs #", [x%rows, length])
    column = t%matrix(name, x, is_written)
    vector = column%values
  end function

  ! The tag of an integer type is its number of bits.
  type(c_ptr) function indices(t, name, x, length, is_written)
    class(transit), intent(inout) :: t
    character(*), intent(in) :: name
    type(axeb_view), intent(in) :: x
    integer(long), intent(in) :: length
    logical, intent(in) :: is_written
    if (x%type /= AXEB_INT32 .and. x%type /= AXEB_INT64) &
      call t%refuse(name // " is " // trim(type_name(x%type)) // ", but must hold integers")
    indices = t%vector(name, x, x%type, length, is_written)
  end function

  ! The address of an axeb_pivots, or null if there are none. They may be longer than the steps.
  type(c_ptr) function pivots(t, given, steps, is_written)
    class(transit), intent(inout), target :: t
    type(axeb_view), intent(in), optional :: given
    integer(long), intent(in) :: steps
    logical, intent(in) :: is_written
    type(c_ptr) :: rows
    pivots = c_null_ptr
    if (.not. is_given(given)) return
    rows = t%indices("pivots", head_of(given, max(steps, 0_long)), steps, is_written)
    t%held_pivots = c_pivots(given%type, rows)
    pivots = c_loc(t%held_pivots)
  end function

  ! The offsets may be on a GPU, so it is the library that compares the last with nnz.
  type(c_csr) function csr(t, offsets, columns, values, cols)
    class(transit), intent(inout) :: t
    type(axeb_view), intent(in) :: offsets, columns, values
    class(*), intent(in), optional :: cols
    csr = c_csr(values%type, 1, offsets%type, columns%type, offsets%rows - 1, offsets%rows - 1, &
                columns%rows)
    if (present(cols)) csr%cols = whole_number(cols)
    if (offsets%rows == 0) call t%refuse("offsets is empty, but needs rows + 1 elements")
    csr%offsets = t%indices("offsets", offsets, offsets%rows, READ_ONLY)
    csr%columns = t%indices("columns", columns, columns%rows, READ_ONLY)
    csr%values = t%vector("values", values, values%type, csr%nnz, READ_ONLY)
  end function

  ! A result is copied in too, since a call that fails may leave it as it was.
  type(c_ptr) function pack_copy(t, name, a, is_written) result(address)
    class(transit), intent(inout) :: t
    character(*), intent(in) :: name
    type(axeb_view), intent(in) :: a
    logical, intent(in) :: is_written
    complex(c_double), pointer :: room(:)
    integer :: gpu, stat
    address = c_null_ptr
    gpu = -1
    t%status = c_locate(t%context, a%address, gpu)
    if (gpu >= 0) &
      call t%refuse(name // " is in GPU memory, so its columns must be in order and have no gaps")
    if (.not. t%ok()) return
    allocate (room((a%rows * a%cols * element_bytes(a%type) + 15) / 16), stat=stat)
    call t%check_allocation(stat, "a packed copy of " // name)
    if (stat /= 0) return
    address = c_loc(room(1))
    t%count = t%count + 1
    t%stand_ins(t%count) = &
      stand_in(a, axeb_view_at(a%type, address, a%rows, a%cols), is_written, room)
    call copy(t%stand_ins(t%count)%packed, a)
  end function

  subroutine copy(to, from)
    type(axeb_view), intent(in) :: to, from
    integer(long) :: i, j, bytes
    type(c_ptr) :: ignored
    bytes = element_bytes(from%type)
    do j = 0, from%cols - 1
      do i = 0, from%rows - 1
        ignored = memcpy(address_of(to, i, j), address_of(from, i, j), bytes)
      end do
    end do
  end subroutine

  ! Unpacks the results, and gives the status of the call.
  integer function finish(t) result(status)
    class(transit), intent(inout) :: t
    integer :: k
    do k = 1, t%count
      if (t%stand_ins(k)%is_written) call copy(t%stand_ins(k)%original, t%stand_ins(k)%packed)
      deallocate (t%stand_ins(k)%room)
    end do
    t%count = 0
    status = t%status
  end function
end module
