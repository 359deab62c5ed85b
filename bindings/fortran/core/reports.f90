! The report of a checked solve, with strings that last as long as it does.
module axeb_f_reports
  use axeb_c_structs
  use axeb_f_text
  implicit none
  private
  public :: blank_report, deliver

  type, public :: axeb_report
    character(:), allocatable :: method, precond, factor_precision, device, device_reason, warning
    character(:), allocatable :: ordering, account
    integer(c_int64_t) :: iterations, restarts
    real(c_double) :: relative_residual, backward_error, condition_estimate, flop_rate, fill
    real(c_double) :: setup_seconds, solve_seconds, spmv_seconds, apply_seconds, vector_seconds
    real(c_double) :: panel_seconds, swap_seconds, update_seconds
    real(c_double) :: transfer_seconds, communication_seconds
    logical :: fell_back
  end type

contains

  type(c_report) function blank_report()
    type(c_report) :: blank
    blank%size = c_sizeof(blank)
    blank_report = blank
  end function

  subroutine deliver(found, report)
    type(c_report), intent(in) :: found
    type(axeb_report), intent(out), optional :: report
    if (.not. present(report)) return
    call read_text(found%method, report%method)
    call read_text(found%precond, report%precond)
    call read_text(found%factor_precision, report%factor_precision)
    call read_text(found%device, report%device)
    call read_text(found%device_reason, report%device_reason)
    call read_text(found%warning, report%warning)
    call read_text(found%ordering, report%ordering)
    call read_text(found%account, report%account)
    report%iterations = found%iterations
    report%restarts = found%restarts
    report%relative_residual = found%relative_residual
    report%backward_error = found%backward_error
    report%condition_estimate = found%condition_estimate
    report%flop_rate = found%flop_rate
    report%fill = found%fill
    report%fell_back = found%fell_back /= 0
    report%setup_seconds = found%setup_seconds
    report%solve_seconds = found%solve_seconds
    report%spmv_seconds = found%spmv_seconds
    report%apply_seconds = found%apply_seconds
    report%vector_seconds = found%vector_seconds
    report%panel_seconds = found%panel_seconds
    report%swap_seconds = found%swap_seconds
    report%update_seconds = found%update_seconds
    report%transfer_seconds = found%transfer_seconds
    report%communication_seconds = found%communication_seconds
  end subroutine
end module
