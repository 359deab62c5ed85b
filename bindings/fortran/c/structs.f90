! The structures of axeb.h. The interfaces in this folder give them no intent: a compiler may take
! intent(in) to cover the arrays that they point to.
module axeb_c_structs
  use, intrinsic :: iso_c_binding
  use axeb_c_constants
  implicit none

  real(c_double), parameter :: NAN = transfer(-1_c_int64_t, 1.0_c_double)

  type, bind(c) :: c_option_info
    type(c_ptr) :: key, values, default_value, help
  end type

  type, bind(c) :: c_device_info
    integer(c_size_t) :: size = 0
    character(kind=c_char) :: name(16) = c_null_char, model(112) = c_null_char
    integer(c_int64_t) :: memory_bytes = 0
    integer(c_int) :: units = 0, capability = 0
  end type

  type, bind(c) :: axeb_allocator
    type(c_funptr) :: allocate, release
    type(c_ptr) :: user = c_null_ptr
  end type

  type, bind(c) :: c_csr
    integer(c_int) :: type = 0, base = 1, offset_bits = 0, column_bits = 0
    integer(c_int64_t) :: rows = 0, cols = 0, nnz = 0
    type(c_ptr) :: offsets = c_null_ptr, columns = c_null_ptr, values = c_null_ptr
  end type

  type, bind(c) :: c_dense
    integer(c_int) :: type = 0
    integer(c_int64_t) :: rows = 0, cols = 0, stride = 0
    type(c_ptr) :: values = c_null_ptr
  end type

  type, bind(c) :: c_pivots
    integer(c_int) :: bits = 0
    type(c_ptr) :: rows = c_null_ptr
  end type

  ! It starts as the report of a call that was refused.
  type, bind(c) :: c_report
    integer(c_size_t) :: size = 0
    type(c_ptr) :: method = c_null_ptr, precond = c_null_ptr, factor_precision = c_null_ptr
    integer(c_int64_t) :: iterations = 0, restarts = 0
    real(c_double) :: relative_residual = NAN, backward_error = NAN
    real(c_double) :: setup_seconds = 0, solve_seconds = 0
    real(c_double) :: spmv_seconds = 0, apply_seconds = 0, vector_seconds = 0
    type(c_ptr) :: device = c_null_ptr, device_reason = c_null_ptr, warning = c_null_ptr
    real(c_double) :: condition_estimate = NAN, flop_rate = NAN
    real(c_double) :: panel_seconds = 0, swap_seconds = 0, update_seconds = 0
    real(c_double) :: transfer_seconds = 0, communication_seconds = 0
    type(c_ptr) :: ordering = c_null_ptr, account = c_null_ptr
    real(c_double) :: fill = 0
    integer(c_int) :: fell_back = 0
  end type

  type, bind(c) :: axeb_format
    integer(c_int) :: layout = 0, field = 0, symmetry = 0
  end type
end module
