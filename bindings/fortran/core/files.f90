! Files and generated problems, on views.
module axeb_f_files
  use axeb_c_contexts
  use axeb_f_contexts
  use axeb_f_exports
  use axeb_f_text
  use axeb_f_transit
  use axeb_f_views
  implicit none
  private
  public :: axeb_format, axeb_layout_name, axeb_field_name, axeb_symmetry_name
  public :: axeb_data_load, axeb_data_load_vectors, axeb_data_destroy, axeb_data_format
  public :: axeb_data_file_format, axeb_data_warning, axeb_data_sides
  public :: axeb_write_csr, axeb_write_dense, axeb_write_check
  public :: start_data_export

  type, public :: axeb_data
    type(c_ptr) :: handle = c_null_ptr, context = c_null_ptr
    logical, private :: is_borrowed = .false.
  end type

  interface axeb_write_csr
    module procedure write_csr
  end interface
  interface axeb_write_dense
    module procedure write_dense
  end interface

contains

  function axeb_layout_name(layout) result(text)
    integer, intent(in) :: layout
    character(:), allocatable :: text
    call read_text(c_layout_name(layout), text)
  end function

  function axeb_field_name(field) result(text)
    integer, intent(in) :: field
    character(:), allocatable :: text
    call read_text(c_field_name(field), text)
  end function

  function axeb_symmetry_name(symmetry) result(text)
    integer, intent(in) :: symmetry
    character(:), allocatable :: text
    call read_text(c_symmetry_name(symmetry), text)
  end function

  integer function axeb_data_load(context, name, data) result(status)
    type(axeb_context), intent(in) :: context
    character(*), intent(in) :: name
    type(axeb_data), intent(out) :: data
    status = c_data_load(context%handle, terminated(name), data%handle)
    if (status == AXEB_OK) data%context = context%handle
  end function

  integer function axeb_data_load_vectors(context, name, length, data) result(status)
    type(axeb_context), intent(in) :: context
    character(*), intent(in) :: name
    integer, intent(in) :: length
    type(axeb_data), intent(out) :: data
    status = c_data_load_vectors(context%handle, terminated(name), int(length, c_int64_t), &
                                 data%handle)
    if (status == AXEB_OK) data%context = context%handle
  end function

  subroutine axeb_data_destroy(data)
    type(axeb_data), intent(inout) :: data
    if (.not. data%is_borrowed) call c_data_destroy(data%handle)
    data = axeb_data()
  end subroutine

  type(axeb_format) function axeb_data_format(data)
    type(axeb_data), intent(in) :: data
    axeb_data_format = c_data_format(data%handle)
  end function

  function axeb_data_file_format(data) result(text)
    type(axeb_data), intent(in) :: data
    character(:), allocatable :: text
    call read_text(c_data_file_format(data%handle), text)
  end function

  function axeb_data_warning(data) result(text)
    type(axeb_data), intent(in) :: data
    character(:), allocatable :: text
    call read_text(c_data_warning(data%handle), text)
  end function

  ! Whether the file had right-hand sides. They last as long as `data`.
  logical function axeb_data_sides(data, sides)
    type(axeb_data), intent(in) :: data
    type(axeb_data), intent(out) :: sides
    sides%handle = c_data_sides(data%handle)
    axeb_data_sides = c_associated(sides%handle)
    if (axeb_data_sides) sides = axeb_data(sides%handle, data%context, is_borrowed=.true.)
  end function

  subroutine start_data_export(e, data)
    type(export), intent(out) :: e
    type(axeb_data), intent(in) :: data
    e%t = transit_in(data%context)
    if (e%t%ok()) e%t%status = c_data_csr(data%handle, e%csr)
  end subroutine

  integer function write_csr(context, path, offsets, columns, values, cols, format) result(status)
    type(axeb_context), intent(in) :: context
    character(*), intent(in) :: path
    type(axeb_view), intent(in) :: offsets, columns, values
    class(*), intent(in), optional :: cols
    type(axeb_format), intent(in), optional :: format
    type(transit) :: t
    type(c_csr) :: csr
    t = transit_in(context%handle)
    csr = t%csr(offsets, columns, values, cols)
    if (t%ok()) t%status = c_write_csr(t%context, terminated(path), csr, chosen(format))
    status = t%finish()
  end function

  integer function write_dense(context, path, a, format) result(status)
    type(axeb_context), intent(in) :: context
    character(*), intent(in) :: path
    type(axeb_view), intent(in) :: a
    type(axeb_format), intent(in), optional :: format
    type(transit) :: t
    type(c_dense) :: ca
    t = transit_in(context%handle)
    ca = t%matrix("the matrix", a, READ_ONLY)
    if (t%ok()) t%status = c_write_dense(t%context, terminated(path), ca, chosen(format))
    status = t%finish()
  end function

  type(axeb_format) function chosen(format)
    type(axeb_format), intent(in), optional :: format
    chosen = axeb_format()
    if (present(format)) chosen = format
  end function

  integer function axeb_write_check(context, path) result(status)
    type(axeb_context), intent(in) :: context
    character(*), intent(in) :: path
    status = c_write_check(context%handle, terminated(path))
  end function
end module
