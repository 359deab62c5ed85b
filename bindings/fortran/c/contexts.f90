! The C functions of contexts and files.
module axeb_c_contexts
  use axeb_c_structs
  implicit none

  interface
    type(c_ptr) function c_version() bind(c, name="axeb_version")
      import
    end function

    type(c_ptr) function c_status_name(status) bind(c, name="axeb_status_name")
      import
      integer(c_int), value :: status
    end function

    integer(c_int) function c_context_create(context) bind(c, name="axeb_context_create")
      import
      type(c_ptr) :: context
    end function

    subroutine c_context_destroy(context) bind(c, name="axeb_context_destroy")
      import
      type(c_ptr), value :: context
    end subroutine

    type(c_ptr) function c_message(context) bind(c, name="axeb_message")
      import
      type(c_ptr), value :: context
    end function

    integer(c_int) function c_set_option(context, key, value) bind(c, name="axeb_set_option")
      import
      type(c_ptr), value :: context, value
      character(kind=c_char) :: key(*)
    end function

    type(c_ptr) function c_option_at(index) bind(c, name="axeb_option_at")
      import
      integer(c_int), value :: index
    end function

    integer(c_int) function c_set_stream(context, stream) bind(c, name="axeb_set_stream")
      import
      type(c_ptr), value :: context, stream
    end function

    integer(c_int) function c_wait(context) bind(c, name="axeb_wait")
      import
      type(c_ptr), value :: context
    end function

    integer(c_int) function c_wait_for_gpus(context) bind(c, name="axeb_wait_for_gpus")
      import
      type(c_ptr), value :: context
    end function

    integer(c_int) function c_share_node(context) bind(c, name="axeb_share_node")
      import
      type(c_ptr), value :: context
    end function

    integer(c_int) function c_device_at(context, index, info) bind(c, name="axeb_device_at")
      import
      type(c_ptr), value :: context
      integer(c_int), value :: index
      type(c_device_info) :: info
    end function

    integer(c_int) function c_set_allocator(context, space, allocator) &
        bind(c, name="axeb_set_allocator")
      import
      type(c_ptr), value :: context, allocator
      integer(c_int), value :: space
    end function

    integer(c_int) function c_memory_use(context, space, bytes, peak_bytes) &
        bind(c, name="axeb_memory_use")
      import
      type(c_ptr), value :: context
      integer(c_int), value :: space
      integer(c_int64_t) :: bytes, peak_bytes
    end function

    integer(c_int) function c_trim_memory(context) bind(c, name="axeb_trim_memory")
      import
      type(c_ptr), value :: context
    end function

    integer(c_int) function c_locate(context, address, gpu) bind(c, name="axeb_locate")
      import
      type(c_ptr), value :: context, address
      integer(c_int) :: gpu
    end function

    integer(c_int) function c_fail(context, status, cause) bind(c, name="axeb_fail")
      import
      type(c_ptr), value :: context
      integer(c_int), value :: status
      character(kind=c_char) :: cause(*)
    end function

    type(c_ptr) function c_layout_name(layout) bind(c, name="axeb_layout_name")
      import
      integer(c_int), value :: layout
    end function

    type(c_ptr) function c_field_name(field) bind(c, name="axeb_field_name")
      import
      integer(c_int), value :: field
    end function

    type(c_ptr) function c_symmetry_name(symmetry) bind(c, name="axeb_symmetry_name")
      import
      integer(c_int), value :: symmetry
    end function

    integer(c_int) function c_data_load(context, name, data) bind(c, name="axeb_data_load")
      import
      type(c_ptr), value :: context
      character(kind=c_char) :: name(*)
      type(c_ptr) :: data
    end function

    integer(c_int) function c_data_load_vectors(context, name, length, data) &
        bind(c, name="axeb_data_load_vectors")
      import
      type(c_ptr), value :: context
      character(kind=c_char) :: name(*)
      integer(c_int64_t), value :: length
      type(c_ptr) :: data
    end function

    subroutine c_data_destroy(data) bind(c, name="axeb_data_destroy")
      import
      type(c_ptr), value :: data
    end subroutine

    type(axeb_format) function c_data_format(data) bind(c, name="axeb_data_format")
      import
      type(c_ptr), value :: data
    end function

    type(c_ptr) function c_data_file_format(data) bind(c, name="axeb_data_file_format")
      import
      type(c_ptr), value :: data
    end function

    type(c_ptr) function c_data_warning(data) bind(c, name="axeb_data_warning")
      import
      type(c_ptr), value :: data
    end function

    type(c_ptr) function c_data_sides(data) bind(c, name="axeb_data_sides")
      import
      type(c_ptr), value :: data
    end function

    integer(c_int) function c_data_csr(data, out) bind(c, name="axeb_data_csr")
      import
      type(c_ptr), value :: data
      type(c_csr) :: out
    end function

    integer(c_int) function c_data_dense(data, out) bind(c, name="axeb_data_dense")
      import
      type(c_ptr), value :: data
      type(c_dense) :: out
    end function

    integer(c_int) function c_write_csr(context, path, matrix, format) &
        bind(c, name="axeb_write_csr")
      import
      type(c_ptr), value :: context
      character(kind=c_char) :: path(*)
      type(c_csr) :: matrix
      type(axeb_format) :: format
    end function

    integer(c_int) function c_write_dense(context, path, matrix, format) &
        bind(c, name="axeb_write_dense")
      import
      type(c_ptr), value :: context
      character(kind=c_char) :: path(*)
      type(c_dense) :: matrix
      type(axeb_format) :: format
    end function

    integer(c_int) function c_write_check(context, path) bind(c, name="axeb_write_check")
      import
      type(c_ptr), value :: context
      character(kind=c_char) :: path(*)
    end function
  end interface
end module
