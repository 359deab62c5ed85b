! Files and generated problems on a grid. A spare rank gets arrays with nothing in them.
module axeb_f_grid_files
  use axeb_c_grid_sparse
  use axeb_f_exports
  use axeb_f_grids
  use axeb_f_text
  use axeb_f_transit
  use axeb_f_views
  implicit none
  private
  public :: axeb_mpi_load, axeb_grid_data_destroy, axeb_grid_data_file_format, axeb_grid_data_sides
  public :: axeb_grid_data_warning, start_local_export, start_rows_export

  type, public :: axeb_grid_data
    type(c_ptr) :: handle = c_null_ptr
    type(axeb_grid) :: grid
    type(axeb_format) :: format
    integer(long) :: rows = 0, cols = 0, nnz = 0
    logical, private :: is_borrowed = .false.
  end type

contains

  integer function axeb_mpi_load(grid, name, data, block) result(status)
    type(axeb_grid), intent(in) :: grid
    character(*), intent(in) :: name
    type(axeb_grid_data), intent(out) :: data
    integer, intent(in), optional :: block
    type(c_ptr) :: made
    status = c_mpi_load(grid%handle, terminated(name), int(or_else(block, 0), long), made)
    if (status == AXEB_OK) status = describe(made, grid, data)
  end function

  integer function describe(handle, grid, data) result(status)
    type(c_ptr), intent(in) :: handle
    type(axeb_grid), intent(in) :: grid
    type(axeb_grid_data), intent(out) :: data
    type(c_grid_data_info) :: found
    found%size = c_sizeof(found)
    status = AXEB_OK
    if (grid%row >= 0) status = c_grid_data_describe(handle, found)
    if (status == AXEB_OK) &
      data = axeb_grid_data(handle, grid, found%format, found%rows, found%cols, found%nnz)
  end function

  function axeb_grid_data_file_format(data) result(text)
    type(axeb_grid_data), intent(in) :: data
    character(:), allocatable :: text
    call read_text(c_grid_data_file_format(data%handle), text)
  end function

  function axeb_grid_data_warning(data) result(text)
    type(axeb_grid_data), intent(in) :: data
    character(:), allocatable :: text
    call read_text(c_grid_data_warning(data%handle), text)
  end function

  ! Whether the file had right-hand sides; never on a spare rank. They last as long as `data`.
  logical function axeb_grid_data_sides(data, sides) result(found)
    type(axeb_grid_data), intent(in) :: data
    type(axeb_grid_data), intent(out) :: sides
    type(c_ptr) :: handle
    handle = c_grid_data_sides(data%handle)
    found = c_associated(handle)
    if (found) found = describe(handle, data%grid, sides) == AXEB_OK
    sides%is_borrowed = .true.
  end function

  subroutine axeb_grid_data_destroy(data)
    type(axeb_grid_data), intent(inout) :: data
    if (.not. data%is_borrowed) call c_grid_data_destroy(data%handle)
    data = axeb_grid_data(c_null_ptr, axeb_grid(), axeb_format())
  end subroutine

  integer function own_type(data)
    type(axeb_grid_data), intent(in) :: data
    own_type = merge(AXEB_COMPLEX_DOUBLE, AXEB_DOUBLE, data%format%field == AXEB_FIELD_COMPLEX)
  end function

  subroutine start_local_export(t, data, rows, cols, local)
    type(transit), intent(out) :: t
    type(axeb_grid_data), intent(in) :: data
    type(axeb_axis), intent(out) :: rows, cols
    type(c_dense), intent(out) :: local
    type(c_distributed) :: a
    integer :: held(2)
    t = transit_in(data%grid%context)
    if (data%grid%row >= 0) t%status = c_mpi_data_dense(data%handle, own_type(data), a)
    rows = a%rows
    cols = a%cols
    held = axeb_local_shape(data%grid, rows, cols)
    local = c_dense(a%type, held(1), held(2), held(1), a%values)
  end subroutine

  subroutine start_rows_export(e, data, first_row)
    type(export), intent(out), target :: e
    type(axeb_grid_data), intent(in) :: data
    integer(long), intent(out), optional :: first_row
    integer(long) :: skipped
    skipped = 0
    e%t = transit_in(data%grid%context)
    if (data%grid%row >= 0) then
      e%t%status = c_mpi_data_csr(data%handle, own_type(data), e%csr, skipped)
    else
      allocate (e%offsets(1), source=0_long)
      e%csr = c_csr(offset_bits=64, offsets=c_loc(e%offsets))
    end if
    if (present(first_row)) first_row = skipped + 1
  end subroutine
end module
