! Dense matrices on a grid, in one type.

  function own_part(whole, a) result(part)
    ELEMENT, intent(in) :: whole(:, :)
    type(axeb_distributed), intent(in) :: a
    ELEMENT, allocatable :: part(:, :)
    part = whole(held_by(a%grid%row, a%grid%rows, a%rows), held_by(a%grid%col, a%grid%cols, a%cols))
  end function

  ! In blocks of 2.
  subroutine deal(grid, whole, local, a)
    type(axeb_grid), intent(in) :: grid
    ELEMENT, intent(in) :: whole(:, :)
    ELEMENT, allocatable, target, intent(out) :: local(:, :)
    type(axeb_distributed), intent(out) :: a
    type(axeb_axis) :: rows, cols
    integer :: held(2)
    rows = axeb_axis(size(whole, 1), 2)
    cols = axeb_axis(size(whole, 2), 2)
    held = axeb_local_shape(grid, rows, cols)
    allocate (local(held(1), held(2)))
    a = axeb_distributed_of(grid, rows, cols, local)
    call ok(axeb_mpi_scatter(a, whole))
  end subroutine

  subroutine entries_move_to_their_owners(grid, other)
    type(axeb_grid), intent(in) :: grid, other
    ELEMENT :: whole(7, 5), back(14, 5)
    ELEMENT, allocatable, target :: local(:, :)
    ELEMENT, target :: gappy(14, 5)
    type(axeb_distributed) :: a, b
    whole = own(sample(7, 5))
    call deal(grid, whole, local, a)
    call expect_near([local], [own_part(whole, a)], "scatter")
    b = axeb_distributed_of(other, axeb_axis(7, 3), axeb_axis(5, 1), gappy(::2, :))
    call ok(axeb_mpi_redistribute(a, b))
    call ok(axeb_mpi_swap(axeb_distributed_submatrix(b, 3, 2, 4, 1), &
                          axeb_distributed_submatrix(b, 2, 5, 4, 1)))
    call ok(axeb_mpi_gather(b, back(2::2, :), root=1))
    if (grid%rank /= 1) return
    call expect_near([back(6:12:2, 2), back(4:10:2, 5)], [whole(2:5, 5), whole(3:6, 2)], "the swap")
    call expect_near([back(2::2, [1, 3, 4])], [whole(:, [1, 3, 4])], "the rest, through sections")
  end subroutine

  subroutine lu_solves_a_submatrix(grid)
    type(axeb_grid), intent(in) :: grid
    ELEMENT :: whole(9, 10), x(7, 1), found(7)
    ELEMENT, allocatable, target :: a_local(:, :), b_local(:, :)
    ELEMENT, target :: x_local(7)
    type(axeb_distributed) :: all_of_a, a, b, solution
    type(axeb_grid_dense_solver) :: solver
    type(axeb_report) :: report
    type(axeb_grid_info) :: traffic
    integer(int64) :: bytes
    integer :: pivots(7), info
    whole = own(sample(9, 10))
    x = own(sample(7, 1) + 2)
    call deal(grid, whole, a_local, all_of_a)
    a = axeb_distributed_submatrix(all_of_a, 2, 4, 7, 7)
    call deal(grid, matmul(whole(2:8, 4:), x), b_local, b)
    solution = axeb_distributed_of(grid, b%rows, b%cols, x_local)
    call ok(axeb_mpi_solve(a, b, solution, report=report))
    call ok(axeb_mpi_gather(solution, found))
    if (grid%rank == 0) call expect_near(found, [x], "the checked solve")
    x_local = 0
    call ok(axeb_mpi_dense_solver_create(a, solver))
    call ok(axeb_mpi_dense_solver_solve(solver, b, solution))
    call axeb_grid_dense_solver_destroy(solver)
    call ok(axeb_mpi_gather(solution, found))
    if (grid%rank == 0) call expect_near(found, [x], "a solve with kept factors")
    call ok(axeb_mpi_gesv(a, pivots, b, info))
    call expect_near([b_local], [own_part(x, b)], "gesv")

    call ok(axeb_mpi_scatter(all_of_a, whole))
    call ok(axeb_mpi_scatter(b, matmul(x(:, 1), whole(2:8, 4:))))
    call ok(axeb_mpi_getrf(a, pivots))
    call ok(axeb_mpi_getrs(a, pivots, b, AXEB_TRANSPOSE))
    call expect_near([b_local], [own_part(x, b)], "getrf and getrs")
    if (grid%row < 0) return
    call ok(axeb_grid_workspace(AXEB_ROUTINE_DENSE_SOLVE, a, 1, AXEB_HOST, bytes))
    call ok(axeb_grid_describe(grid, traffic))
    call expect(report%method == "lu" .and. info == 0 .and. bytes > 0 .and. &
                traffic%bytes_sent > 0 .and. traffic%transport /= "", "what is told of it")
    call expect(axeb_grid_block(grid, 1000, 1000) > 0, "a block")
  end subroutine

  subroutine qr_gives_back_a(grid)
    type(axeb_grid), intent(in) :: grid
    ELEMENT :: whole(9, 3), tau(3), r_whole(9, 3)
    ELEMENT, allocatable, target :: a_local(:, :), q_local(:, :), c_local(:, :)
    ELEMENT, target :: r_local(3, 3)
    type(axeb_axis), parameter :: everywhere = axeb_axis(3, 3, AXEB_EVERYWHERE)
    type(axeb_distributed) :: a, q, c
    whole = own(sample(9, 3))
    call deal(grid, whole, a_local, a)
    call deal(grid, whole, q_local, q)
    call ok(axeb_mpi_qr(a, q, axeb_distributed_of(grid, everywhere, everywhere, r_local)))
    call expect_near([matmul(q_local, r_local)], [a_local], "thin Q R")

    call deal(grid, whole, c_local, c)
    call ok(axeb_mpi_geqrf(a, tau))
    call ok(axeb_mpi_ormqr(a, tau, c, op=AXEB_CONJUGATE_TRANSPOSE))
    call ok(axeb_mpi_gather(c, r_whole))
    call ok(axeb_mpi_orgqr(a, tau))
    if (grid%rank == 0) &
      call expect_near([matmul(a_local, r_whole(:3, :))], [own_part(whole, a)], "Q (Q^H A)")
  end subroutine

  function loaded(name) result(whole)
    character(*), intent(in) :: name
    ELEMENT, allocatable :: whole(:, :)
    type(axeb_data) :: data
    call ok(axeb_data_load(context, name, data))
    call ok(axeb_data_dense(data, whole))
    call axeb_data_destroy(data)
  end function

  subroutine dense_problems_load(grid)
    type(axeb_grid), intent(in) :: grid
    ELEMENT, allocatable, target :: local(:, :)
    type(axeb_grid_data) :: data
    type(axeb_axis) :: rows, cols
    call ok(axeb_mpi_load(grid, "gen:random:7", data, block=2))
    call ok(axeb_mpi_data_dense(data, rows, cols, local))
    call axeb_grid_data_destroy(data)
    if (grid%row < 0) then
      call expect(size(local) == 0, "a spare rank gets nothing")
    else
      call expect_near([local], [own_part(loaded("gen:random:7"), &
                                          axeb_distributed_of(grid, rows, cols, local))], "a load")
    end if
  end subroutine
