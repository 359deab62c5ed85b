file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/(machine|checking)_[^/]*$")
add_library(mpi_suite OBJECT ${sources})
target_link_libraries(mpi_suite PUBLIC dense_suite MPI::MPI_C)

# The suite's helpers, without its tests and its main().
set(helpers "$<FILTER:$<TARGET_OBJECTS:dense_suite>,EXCLUDE,/(main|test_[^/]*)\\.c\\.o>")

add_executable(test_mpi machine_real.c ${helpers})
target_link_libraries(test_mpi PRIVATE mpi_suite axeb_mpi)
if(AXEB_HAVE_CUDA)
  target_sources(test_mpi PRIVATE ../suite/gpu_cuda.c)
  target_link_libraries(test_mpi PRIVATE CUDA::cudart_static)
  add_dependencies(test_mpi axeb_cuda)
else()
  target_sources(test_mpi PRIVATE ../suite/gpu_none.c)
endif()

# axeb_checked comes first, so it answers libaxeb_mpi's calls into libaxeb.
add_executable(test_mpi_checking machine_checking.c checking_faults.c ../checking/gpu_checking.c
                                 ${helpers})
target_include_directories(test_mpi_checking PRIVATE ../checking)
target_link_libraries(test_mpi_checking PRIVATE mpi_suite checking axeb_checked axeb_mpi)
set_target_properties(test_mpi_checking PROPERTIES ENABLE_EXPORTS ON)
add_dependencies(test_mpi_checking mock_nccl)

set(mpirun ${CMAKE_CURRENT_SOURCE_DIR}/../mpirun.sh)

# Ranks that wait give their core away, and other tests would keep it. So these run alone.
function(axeb_mpi_test name program ranks environment)
  add_test(NAME mpi_${name} COMMAND ${mpirun} ${ranks} $<TARGET_FILE:${program}> ${ARGN})
  set_tests_properties(mpi_${name} PROPERTIES
    ENVIRONMENT "${environment}"
    RUN_SERIAL ON
    SKIP_RETURN_CODE 77
    TIMEOUT 600)
endfunction()

# Double runs on every grid, and the other types on one.
set(not_sparse -sparse_* -*/5x1)
axeb_mpi_test(cpu test_mpi 6 "AXEB_TEST_DEVICE=cpu;AXEB_TRANSPORT=auto"
              */d/* */2x3 */2x2 -*/[scz]/*/2x2 -full_size_* ${not_sparse})
axeb_mpi_test(cpu_messages test_mpi 6 "AXEB_TEST_DEVICE=cpu;AXEB_TRANSPORT=mpi"
              */d/*/1x3 */d/*/2x3 each_*/2x2 -full_size_* -s[cw]a* -*moves* -redistribution*
              -qr_is_* -qr_*/2x3 -least_*/2x3 ${not_sparse})

# The name of a test seeds the checking back end, so each has an order of its own.
set(checking "AXEB_TEST_DEVICE=cuda;LD_LIBRARY_PATH=$<TARGET_FILE_DIR:mock_nccl>")
function(axeb_mpi_checking_test transport)
  axeb_mpi_test(checking_${transport} test_mpi_checking 6 "${checking};AXEB_TRANSPORT=${transport}"
                -full_size_*00_rows/* -full_size_qr_* -full_size_least_* ${not_sparse}
                ${ARGN})
endfunction()

axeb_mpi_checking_test(ring */d/*/2x2 */d/*/all */d/gpu/1x1 get*/z/mixed/3x1
                       -qr_is_*/2x2 -qr_updates_* -least_*/gpu/2x2 -least_*_any_*/host/*)
axeb_mpi_checking_test(mpi */[dc]/gpu/2x3 get*/d/host/1x3 */d/gpu/3x1 -qr_*/d/gpu/2x3
                       -least_*/d/gpu/2x3)
axeb_mpi_checking_test(nccl */d/gpu/2x2 */[dz]/gpu/3x2-by-columns ge*/d/mixed/1x3
                       qr_takes_any_*/d/mixed/1x3 -qr_takes_[ans]*/2x2 -qr_*/d/gpu/3x2*
                       -least_*/3x2* -refine_takes_several_*)

# Sparse systems in double on 1, 2, 3 and 5 ranks, and in the other types on fewer.
axeb_mpi_test(sparse_cpu test_mpi 5 "AXEB_TEST_DEVICE=cpu;AXEB_TRANSPORT=auto"
              sparse_*/1x1 sparse_*/[dcz]/*/2x1-and-1x2 sparse_*/[ds]/*/1x3 sparse_*/d/*/5x1
              sparse_*/all sparse_*_refused_allocation/* sparse_patterns_*/d/*/2x2-reversed
              sparse_*_matches_*/d/*/2x2-reversed -sparse_published_*)

function(axeb_mpi_sparse_checking_test transport ranks)
  axeb_mpi_test(sparse_checking_${transport} test_mpi_checking ${ranks}
                "${checking};AXEB_TRANSPORT=${transport}" ${ARGN} -sparse_published_*
                -sparse_history_check_*)
endfunction()

# These take many iterations, and learn nothing from another transport.
set(numerics -sparse_system_gives_* -sparse_extreme_* -sparse_false_* -sparse_iteration_limit_*
             -sparse_rows_on_one_rank_* -sparse_identity_* -sparse_tours_100000_*)
axeb_mpi_sparse_checking_test(ring 4 sparse_*/d/mixed/1x3 sparse_*/d/gpu/1x1 sparse_*/gpu/all)
axeb_mpi_sparse_checking_test(mpi 3 sparse_*/z/gpu/1x3 sparse_overlap_*/s/host/1x3 ${numerics})
axeb_mpi_sparse_checking_test(nccl 4 sparse_*/d/gpu/2x2 ${numerics})

# The published files are a test apart, so that ctest says when it lacks them.
add_test(NAME mpi_sparse_published
         COMMAND sh -c [[test -n "$AXEB_DATA" || exit 77; exec "$@"]] sh ${mpirun} 5
                 $<TARGET_FILE:test_mpi> sparse_published_*/[15]x[13] sparse_published_*/2x1-and-1x2)
set_tests_properties(mpi_sparse_published PROPERTIES
  ENVIRONMENT "AXEB_TEST_DEVICE=cpu;AXEB_TRANSPORT=auto"
  RUN_SERIAL ON
  SKIP_RETURN_CODE 77
  TIMEOUT 600)

# Four ranks share one card.
set(shared_card_ring full_size_*/gpu/2x2 full_size_moves/d/mixed/2x2 full_size_gesv/d/*/2x2
                     full_size_checked_solve/d/host/2x2 full_size_gesv/d/gpu/[13]x[13]
                     full_size_qr_hard_panels/d/host/2x2 full_size_qr_hard_panels/d/gpu/3x1
                     full_size_refinement_of_*/d/gpu/1x3 full_size_refinement_with_*/d/host/2x2)
set(shared_card_nccl full_size_*/gpu/2x2 full_size_gesv/d/mixed/2x2)
foreach(transport ring nccl)
  axeb_mpi_test(cuda_${transport} test_mpi 4 "AXEB_TEST_DEVICE=cuda;AXEB_TRANSPORT=${transport}"
                ${shared_card_${transport}} sparse_tours_*)
  set_tests_properties(mpi_cuda_${transport} PROPERTIES LABELS cuda)
endforeach()
axeb_mpi_test(cuda_tour test_mpi 4 "AXEB_TEST_DEVICE=cuda;AXEB_TRANSPORT=ring"
              full_size_moves/d/gpu/2x2 full_size_gesv/d/gpu/2x2 sparse_tours_empty_*
              sparse_tours_long_rows_*)
set_tests_properties(mpi_cuda_tour PROPERTIES LABELS tour)

# The solution of the 1-D Laplacian is i (11 - i) / 2.
add_test(NAME example_grid COMMAND ${mpirun} 2 $<TARGET_FILE:grid_lu>)
set_tests_properties(example_grid PROPERTIES
  PASS_REGULAR_EXPRESSION "x = 5 9 12 14 15 15 14 12 9 5\nscaled residual 0\\."
  TIMEOUT 60)

# A sum of sine modes gives 0.0736572 in the middle.
add_test(NAME mpi_example_sparse COMMAND ${mpirun} 3 $<TARGET_FILE:grid_sparse>)
set_tests_properties(mpi_example_sparse PROPERTIES
  PASS_REGULAR_EXPRESSION "^u = 0\\.073657 in the middle, after [1-9][0-9] iterations"
  TIMEOUT 60)
