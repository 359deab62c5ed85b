! Arrays in GPU memory, as addresses and as Fortran arrays. A real GPU faults if the host reads one.
module device_memory
  use, intrinsic :: iso_c_binding
  use checks
  implicit none

  type(c_ptr), save :: stream

  ! Copies r to z.
  type, extends(axeb_double_preconditioner) :: identity
  contains
    procedure :: apply
  end type

  ! From the suite's gpu.h.
  interface
    type(c_ptr) function gpu_absence() bind(c)
      import
    end function

    type(c_ptr) function gpu_allocate(bytes) bind(c)
      import
      integer(c_size_t), value :: bytes
    end function

    type(c_ptr) function gpu_stream_create() bind(c)
      import
    end function

    subroutine gpu_copy(to, from, bytes, stream) bind(c)
      import
      type(c_ptr), value :: to, from, stream
      integer(c_size_t), value :: bytes
    end subroutine

    subroutine gpu_wait(stream) bind(c)
      import
      type(c_ptr), value :: stream
    end subroutine

    subroutine gpu_free(block) bind(c)
      import
      type(c_ptr), value :: block
    end subroutine

    subroutine gpu_stream_destroy(stream) bind(c)
      import
      type(c_ptr), value :: stream
    end subroutine
  end interface

contains

  subroutine copy(to, from, bytes)
    type(c_ptr), value :: to, from
    integer, intent(in) :: bytes
    call gpu_copy(to, from, int(bytes, c_size_t), stream)
    call gpu_wait(stream)
  end subroutine

  type(c_ptr) function uploaded(from, bytes)
    type(c_ptr), value :: from
    integer, intent(in) :: bytes
    uploaded = gpu_allocate(int(bytes, c_size_t))
    call copy(uploaded, from, bytes)
  end function

  integer function apply(self, r, z)
    class(identity), intent(inout) :: self
    real(real64), intent(in) :: r(:)
    real(real64), intent(out) :: z(:)
    call gpu_copy(start_of(z), start_of(r), 8 * size(r, kind=c_size_t), self%stream)
    apply = 0
  end function

  type(c_ptr) function start_of(x)
    real(real64), target :: x(:)
    start_of = c_loc(x(1))
  end function

  subroutine dense_arrays_stay_on_the_gpu()
    integer, parameter :: n = 40
    complex(real64), target :: whole(n + 5, n + 3), b(n)
    complex(real64), pointer :: a_there(:, :), b_there(:)
    integer, pointer :: integers_there(:)
    integer, target :: integers(n + 1)
    type(c_ptr) :: blocks(3)
    integer :: k
    whole = sample(n + 5, n + 3)
    b = sum(whole(3:n + 2, 2:n + 1), 2)
    integers = -7
    blocks(1) = uploaded(c_loc(whole), 16 * size(whole))
    blocks(2) = uploaded(c_loc(b), 16 * n)
    blocks(3) = uploaded(c_loc(integers), 4 * (n + 1))
    call c_f_pointer(blocks(1), a_there, shape(whole))
    call c_f_pointer(blocks(2), b_there, [n])
    call c_f_pointer(blocks(3), integers_there, [n + 1])

    call refused(axeb_getrf(context, a_there(::2, :)), "A is in GPU memory, so its columns")
    call ok(axeb_gesv(context, a_there(3:n + 2, 2:n + 1), integers_there(:n), b_there, &
                      info=integers_there(n + 1)))
    call expect(index(axeb_dense_device(context), "cuda:") == 1, "LU on the GPU")
    call copy(c_loc(b), blocks(2), 16 * n)
    call copy(c_loc(integers), blocks(3), 4 * (n + 1))
    call expect(all(abs(b - 1) < 1d-9), "a section as an array")
    call expect(integers(n + 1) == 0 .and. all(integers(:n) >= 1), "pivots and info")

    b = 2 * sum(whole(3:n + 2, 2:n + 1), 2)
    call copy(blocks(2), c_loc(b), 16 * n)
    call ok(axeb_getrs(context, axeb_submatrix( &
      axeb_view_at(AXEB_COMPLEX_DOUBLE, blocks(1), n + 5, n + 3), 3, 2, n, n), &
      axeb_view_at(AXEB_INT32, blocks(3), n), axeb_view_at(AXEB_COMPLEX_DOUBLE, blocks(2), n)))
    call ok(axeb_wait(context))
    call copy(c_loc(b), blocks(2), 16 * n)
    call expect(all(abs(b - 2) < 1d-9), "the same by its address")
    do k = 1, size(blocks)
      call gpu_free(blocks(k))
    end do
  end subroutine

  subroutine sparse_arrays_stay_on_the_gpu()
    integer, parameter :: n = 60
    real(real64), target :: a(n, n), b(n), x(2 * n)
    real(real64), allocatable, target :: values(:)
    real(real64), allocatable :: values_back(:)
    integer, allocatable, target :: offsets(:), columns(:)
    integer, allocatable :: offsets_back(:), columns_back(:)
    real(real64), pointer :: values_there(:), b_there(:)
    integer, pointer :: offsets_there(:), columns_there(:)
    type(c_ptr) :: blocks(4)
    type(axeb_sparse) :: matrix
    type(axeb_solver) :: solver
    type(axeb_report) :: report
    type(identity), target :: nothing
    integer :: k
    a = real(banded(n))
    b = sum(a, 2)
    call pattern_of(abs(a) > 0, offsets, columns)
    values = pack(transpose(a), transpose(abs(a) > 0))
    blocks(1) = uploaded(c_loc(offsets), 4 * size(offsets))
    blocks(2) = uploaded(c_loc(columns), 4 * size(columns))
    blocks(3) = uploaded(c_loc(values), 8 * size(values))
    blocks(4) = uploaded(c_loc(b), 8 * n)
    call c_f_pointer(blocks(1), offsets_there, shape(offsets))
    call c_f_pointer(blocks(2), columns_there, shape(columns))
    call c_f_pointer(blocks(3), values_there, shape(values))
    call c_f_pointer(blocks(4), b_there, [n])

    call ok(axeb_sparse_create(context, offsets_there, columns_there, values_there, matrix))
    call expect(index(axeb_sparse_device(matrix), "cuda:") == 1, "the matrix is on the GPU")
    call ok(axeb_sparse_export(matrix, offsets_back, columns_back, values_back))
    call expect(all(offsets_back == offsets) .and. all(columns_back == columns) .and. &
                all(abs(values_back - values) <= 0), "and comes back")
    call name_recipe("bicgstab", "ilu0")
    call refused(axeb_sparse_solve(matrix, b_there(n:1:-1), b), "b is in GPU memory")
    call ok(axeb_sparse_solve(matrix, b_there, x(::2)))
    call expect(all(abs(x(::2) - 1) < 1d-6), "from the GPU to a section on the host")

    call ok(axeb_solver_create(matrix, solver))
    call ok(axeb_solver_set_preconditioner(solver, nothing))
    call ok(axeb_solver_solve(solver, axeb_view_at(AXEB_DOUBLE, blocks(4), n), &
                              axeb_view_of(b_there), report=report))
    call copy(c_loc(b), blocks(4), 8 * n)
    call expect(all(abs(b - 1) < 1d-6) .and. report%precond == "custom", "in place on the GPU")
    call name_recipe()
    call axeb_solver_destroy(solver)
    call axeb_sparse_destroy(matrix)
    do k = 1, size(blocks)
      call gpu_free(blocks(k))
    end do
  end subroutine
end module

! With an argument it leaves out what the checking back end lacks.
program main
  use device_memory
  implicit none
  if (c_associated(gpu_absence())) stop 77
  subject = "device memory"
  stream = gpu_stream_create()
  call ok(axeb_context_create(context))
  call ok(axeb_set_option(context, "device", "auto"))
  call ok(axeb_set_stream(context, stream))
  call dense_arrays_stay_on_the_gpu()
  if (command_argument_count() == 0) call sparse_arrays_stay_on_the_gpu()
  call conclude()
  call gpu_stream_destroy(stream)
end program
