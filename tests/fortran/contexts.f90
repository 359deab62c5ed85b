! Options, devices, memory, views, and what a file says of itself.
module contexts
  use, intrinsic :: iso_c_binding
  use checks
  implicit none
  private
  public :: test_contexts

contains

  subroutine test_contexts()
    subject = "contexts"
    call options_take_any_type()
    call devices_count_from_one()
    call memory_is_counted()
    call addresses_stand_for_arrays()
    call components_pass_as_arrays()
    call single_values_precondition_double_vectors()
    call generated_problems_load()
    call sides_come_with_their_matrix()
  end subroutine

  subroutine options_take_any_type()
    type(axeb_option_info) :: info
    type(axeb_sparse) :: matrix
    type(axeb_report) :: report
    real(real64) :: x(2)
    integer :: k, found
    call expect(index(axeb_version(), ".") > 0, "the version")
    call expect(axeb_status_name(AXEB_ZERO_PIVOT) == "zero_pivot", "a status's name")
    call refused(axeb_set_option(context, "rtoll", 1e-3), '"rtol"')
    call ok(axeb_set_option(context, "precond   ", "none   "))
    call ok(axeb_set_option(context, "max-iter", 1))
    call ok(axeb_set_option(context, "method", "cg"))
    call ok(axeb_set_option(context, "profile", .true.))
    call ok(axeb_sparse_create(context, [1, 2, 3], [1, 2], [1d0, 3d0], matrix))
    call expect(axeb_sparse_solve(matrix, [1d0, 1d0], x, report=report) == AXEB_ITERATION_LIMIT, &
                "the limit holds")
    call expect(report%method // report%precond == "cgnone" .and. report%iterations == 1 .and. &
                abs(report%relative_residual - 0.5) < 1d-12, "one step of plain CG")
    call expect(axeb_sparse_device(matrix) // axeb_sparse_device_reason(matrix) == "cpu", "device")
    call axeb_sparse_destroy(matrix)
    call ok(axeb_set_option(context, "profile", .false.))
    call ok(axeb_set_option(context, "precond"))
    call ok(axeb_set_option(context, "max-iter"))
    call ok(axeb_set_option(context, "method"))

    k = 1
    found = 0
    do while (axeb_option_at(k, info))
      if (info%key == "method" .and. index(info%values, "bicgstab") > 0) found = found + 1
      k = k + 1
    end do
    call expect(found == 1, "the options are listed")
    call expect(.not. axeb_option_at(0, info), "from 1")
  end subroutine

  subroutine devices_count_from_one()
    type(axeb_device_info) :: info
    call ok(axeb_device_at(context, 1, info))
    call expect(info%name == "cpu" .and. len(info%name) == 3 .and. info%units > 0, "the CPU")
    call refused(axeb_device_at(context, 0, info), "count from 1")
    call ok(axeb_share_node(context))
    call ok(axeb_wait_for_gpus(context))
    call ok(axeb_set_stream(context, 0_c_intptr_t))
  end subroutine

  subroutine memory_is_counted()
    type(axeb_context) :: fresh
    type(axeb_sparse) :: matrix
    integer(int64) :: bytes, peak
    integer, target :: calls
    call ok(axeb_dense_workspace(context, AXEB_ROUTINE_DENSE_SOLVE, AXEB_DOUBLE, 100, 100, 1, &
                                 AXEB_HOST, bytes))
    call expect(bytes >= 8 * 100**2, "a checked solve keeps a copy of A")

    calls = 0
    call ok(axeb_context_create(fresh))
    call ok(axeb_set_allocator(fresh, AXEB_HOST, &
                               axeb_allocator(c_funloc(never), c_funloc(never), c_loc(calls))))
    call expect(axeb_sparse_create(fresh, [1, 2], [1], [1d0], matrix) == AXEB_OUT_OF_MEMORY, "none")
    call expect(calls > 0, "the caller's allocator is asked")
    call ok(axeb_set_allocator(fresh, AXEB_HOST))
    call ok(axeb_sparse_create(fresh, [1, 2], [1], [1d0], matrix))
    call axeb_sparse_destroy(matrix)
    call ok(axeb_trim_memory(fresh))
    call ok(axeb_memory_use(fresh, AXEB_HOST, bytes, peak))
    call expect(bytes == 0 .and. peak > 0, "all is given back")
    call axeb_context_destroy(fresh)
  end subroutine

  type(c_ptr) function never(calls) bind(c)
    integer(c_int), intent(inout) :: calls
    calls = calls + 1
    never = c_null_ptr
  end function

  subroutine addresses_stand_for_arrays()
    real(real64), target :: a(-1:5, 6), b(3)
    integer(int64), target :: pivots(3)
    real(real64) :: part(3, 3)
    type(axeb_view) :: whole
    a = real(sample(7, 6))
    part = a(0:2, 3:5)
    b = sum(part, 2)
    whole = axeb_view_at(AXEB_DOUBLE, c_loc(a), 5, 6_int64, stride=7)
    call ok(axeb_gesv(context, axeb_submatrix(whole, 2, 3, 3, 3), axeb_view_of(pivots), &
                      axeb_view_of(b)))
    call expect(all(abs(b - 1) < 1d-12), "a submatrix counts from 1")
    call expect(pivots(1) == maxloc(abs(part(:, 1)), 1), "64-bit pivots")
    call expect(axeb_dense_device(context) // axeb_dense_device_reason(context) == "cpu", "device")
    b = sum(part, 1)
    call ok(axeb_getrs(context, axeb_submatrix(axeb_view_of(a), 2, 3, 3, 3), axeb_view_of(pivots), &
                       axeb_view_of(b), AXEB_TRANSPOSE))
    call expect(all(abs(b - 1) < 1d-12), "whatever the array's bounds")
  end subroutine

  subroutine components_pass_as_arrays()
    type :: cell
      integer :: mark = 7
      real(real64) :: b, x = 0
    end type
    type(cell), target :: cells(3)
    real(real64), target :: a(3, 3)
    type(axeb_view) :: b, x
    integer :: status
    a = real(sample(3, 3))
    cells%b = sum(a, 2)
    call ok(axeb_dense_solve(context, a, cells%b, cells%x))
    call expect(all(abs(cells%x - 1) < 1d-12 .and. cells%mark == 7), "components")
    b = axeb_view_of(cells%b)
    x = axeb_view_of(cells%x)
    cells%b = 2 * cells%b
    status = axeb_dense_solve(context, axeb_view_of(a), b, x)
    if (status /= AXEB_OK) call refused(status, "B is a view of a component")
    call expect(all(abs(cells%x - merge(2, 1, status == AXEB_OK)) < 1d-12 .and. cells%mark == 7), &
                "views of them work, or are refused")
  end subroutine

  subroutine single_values_precondition_double_vectors()
    type(axeb_sparse) :: matrix
    type(axeb_ilu) :: ilu
    real(real64) :: z(2)
    call ok(axeb_sparse_create(context, [1, 2, 3], [1, 2], [2.0, 4.0], matrix, type=AXEB_DOUBLE))
    call ok(axeb_ilu_consume(matrix, ilu))
    call axeb_sparse_destroy(matrix)
    call ok(axeb_ilu_apply(ilu, [1d0, 1d0], z))
    call expect(all(abs(z - [0.5, 0.25]) <= 0), "factors that outlive their matrix")
    call axeb_ilu_destroy(ilu)
  end subroutine

  subroutine generated_problems_load()
    type(axeb_data) :: data, sides
    type(axeb_format) :: format
    real(real64), allocatable :: a(:, :)
    complex(real32), allocatable :: z(:, :)
    call ok(axeb_data_load(context, "gen:poisson5:2", data))
    call ok(axeb_data_dense(data, z))
    call ok(axeb_data_dense(data, a))
    call expect(all(nint(a(:, 1)) == [4, -1, -1, 0]) .and. all(abs(z - a) <= 0), "the Laplacian")
    call expect(.not. axeb_data_sides(data, sides), "it has no sides")
    call axeb_data_destroy(data)

    call ok(axeb_write_check(context, "fortran.mtx"))
    call ok(axeb_write_dense(context, "fortran.mtx", z, axeb_format(symmetry=AXEB_HERMITIAN)))
    call ok(axeb_data_load_vectors(context, "fortran.mtx", 4, data))
    format = axeb_data_format(data)
    call expect(axeb_layout_name(format%layout) // axeb_field_name(format%field) // &
                axeb_symmetry_name(format%symmetry) == "arraycomplexhermitian", "the format")
    call refused(axeb_data_dense(data, a), "real(real64), but the matrix is complex(real64)")
    call axeb_data_destroy(data)
    call fails(axeb_data_load(context, "absent.mtx", data), AXEB_BAD_FILE, "absent.mtx")
  end subroutine

  subroutine sides_come_with_their_matrix()
    type(axeb_data) :: data, sides
    real(real64), allocatable :: b(:)
    integer :: turn
    call write_harwell_boeing("fortran.rua")
    call ok(axeb_data_load(context, "fortran.rua", data))
    call expect(axeb_data_file_format(data) == "Harwell-Boeing", "the file's format")
    call expect(axeb_data_warning(data) == "", "no warning")
    do turn = 1, 2
      call expect(axeb_data_sides(data, sides), "it has sides")
      call ok(axeb_data_dense(sides, b))
      call expect(all(abs(b - [2, 7]) <= 0), "which only their matrix destroys")
      call axeb_data_destroy(sides)
    end do
    call axeb_data_destroy(data)
  end subroutine
end module
