! Usage: pot3d_cg MATRIX [RIGHT_HAND_SIDE ITERATIONS]
! Solves by CG in double precision around the drop-in, called as POT3D calls it. That must take as
! many iterations, give or take three, as the ILU(0) below does, and as ITERATIONS says.
program pot3d_cg
    use, intrinsic :: iso_c_binding
    use axeb
    implicit none

    abstract interface
        subroutine loader(values, rowptr, col, n, m) bind(c)
            import :: c_ptr, c_int
            type(c_ptr), value :: values, rowptr, col
            integer(c_int), value :: n, m
        end subroutine
        subroutine applier(x) bind(c)
            import :: c_ptr
            type(c_ptr), value :: x
        end subroutine
        subroutine unloader() bind(c)
        end subroutine
    end interface
    procedure(loader), bind(c, name="load_external_lu_solver") :: load_newer
    procedure(applier), bind(c, name="external_lu_solver") :: apply_newer
    procedure(unloader), bind(c, name="unload_external_lu_solver") :: unload_newer
    procedure(loader), bind(c, name="load_lusol_cusparse") :: load_older
    procedure(applier), bind(c, name="lusol_cusparse") :: apply_older
    procedure(unloader), bind(c, name="unload_lusol_cusparse") :: unload_older

    integer, parameter :: dp = c_double, own = 1, newer = 2, older = 3
    real(dp), parameter :: rtol = 1e-8_dp
    real(c_float), allocatable, target :: values(:)
    integer(c_int), allocatable, target :: rowptr(:), col(:)
    real(dp), allocatable :: b(:), pivots(:)
    integer :: n, counts(3)

    call read_problem()
    call find_pivots()
    counts(own) = iterations_with(own)

    call load_newer(c_loc(values), c_loc(rowptr), c_loc(col), n, size(values) + 1)
    counts(newer) = iterations_with(newer)
    call unload_newer()
    call load_older(c_loc(values), c_loc(rowptr), c_loc(col), n, size(values) + 1)
    counts(older) = iterations_with(older)
    call unload_older()

    print "(3(a, i0))", "iterations: own ILU(0) ", counts(own), ", newer names ", counts(newer), &
        ", older names ", counts(older)
    if (counts(older) /= counts(newer)) error stop "the two generations differ"
    if (abs(counts(newer) - counts(own)) > 3) error stop "the drop-in is not ILU(0)"
    if (command_argument_count() == 3) call compare_with(argument(3))
    deallocate (values, rowptr, col, b, pivots)

contains

    function argument(k) result(text)
        integer, intent(in) :: k
        character(4096) :: text
        call get_command_argument(k, text)
    end function

    subroutine compare_with(text)
        character(*), intent(in) :: text
        integer :: expected
        read (text, *) expected
        if (abs(counts(newer) - expected) > 3) error stop "that is not the expected count"
    end subroutine

    subroutine read_problem()
        type(axeb_context) :: context
        type(axeb_data) :: data
        integer :: i

        if (axeb_context_create(context) /= AXEB_OK) error stop "there is no context"
        if (axeb_data_load(context, argument(1), data) /= AXEB_OK) error stop "A is unreadable"
        if (axeb_data_csr(data, rowptr, col, values, n) /= AXEB_OK) error stop "A does not fit"
        call axeb_data_destroy(data)
        if (command_argument_count() == 3) then
            if (axeb_data_load(context, argument(2), data) /= AXEB_OK) error stop "b is unreadable"
            if (axeb_data_dense(data, b) /= AXEB_OK) error stop "b is no vector"
            if (size(b) /= n) error stop "b has another length"
            call axeb_data_destroy(data)
        else
            allocate (b(n))
            b(:) = [(sin(0.001_dp*i), i=1, n)]
        end if
        call axeb_context_destroy(context)
    end subroutine

    ! Of a symmetric seven-point matrix, ILU(0) changes only the diagonal.
    subroutine find_pivots()
        integer :: i, p
        allocate (pivots(n), source=0.0_dp)
        do i = 1, n
            do p = rowptr(i), rowptr(i + 1) - 1
                if (col(p) < i) pivots(i) = pivots(i) - real(values(p), dp)**2/pivots(col(p))
                if (col(p) == i) pivots(i) = pivots(i) + values(p)
            end do
        end do
    end subroutine

    ! The product of x with the part of row i that lies in columns first to last.
    real(dp) function row_times(i, first, last, x)
        integer, intent(in) :: i, first, last
        real(dp), intent(in) :: x(n)
        integer :: p
        row_times = 0
        do p = rowptr(i), rowptr(i + 1) - 1
            if (col(p) >= first .and. col(p) <= last) row_times = row_times + values(p)*x(col(p))
        end do
    end function

    subroutine multiply(x, y)
        real(dp), intent(in) :: x(n)
        real(dp), intent(out) :: y(n)
        integer :: i
        do i = 1, n
            y(i) = row_times(i, 1, n, x)
        end do
    end subroutine

    subroutine precondition(which, z)
        integer, intent(in) :: which
        real(dp), intent(inout), target :: z(n)
        integer :: i
        if (which == newer) call apply_newer(c_loc(z))
        if (which == older) call apply_older(c_loc(z))
        if (which /= own) return
        do i = 1, n
            z(i) = (z(i) - row_times(i, 1, i - 1, z))/pivots(i)
        end do
        do i = n, 1, -1
            z(i) = z(i) - row_times(i, i + 1, n, z)/pivots(i)
        end do
    end subroutine

    integer function iterations_with(which) result(iterations)
        integer, intent(in) :: which
        real(dp) :: x(n), r(n), z(n), p(n), q(n), rho, old_rho, alpha
        x = 0
        p = 0
        r = b
        old_rho = 1
        do iterations = 1, 1000
            z = r
            call precondition(which, z)
            rho = dot_product(r, z)
            p = z + rho/old_rho*p
            call multiply(p, q)
            alpha = rho/dot_product(p, q)
            x = x + alpha*p
            r = r - alpha*q
            old_rho = rho
            if (norm2(r) <= rtol*norm2(b)) exit
        end do
        call multiply(x, q)
        if (.not. norm2(b - q) <= 1.1_dp*rtol*norm2(b)) error stop "the system is not solved"
    end function
end program
