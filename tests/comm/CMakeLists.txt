# A test takes it for NCCL with LD_LIBRARY_PATH=$<TARGET_FILE_DIR:mock_nccl>.
add_library(mock_nccl SHARED mock_nccl.c)
target_include_directories(mock_nccl PRIVATE ../checking)
target_link_libraries(mock_nccl PRIVATE checking axeb_headers MPI::MPI_C)
set_target_properties(mock_nccl PROPERTIES
  OUTPUT_NAME nccl
  SOVERSION 2
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/mock)

add_executable(test_comm main.c rig.c test_agreement.c test_choice.c test_failures.c
                         test_far_rows.c test_ranks.c test_traffic.c)
target_include_directories(test_comm PRIVATE ../checking)
target_link_libraries(test_comm PRIVATE axeb_comm axeb_grid_sparse axeb_sparse axeb_direct axeb_dense
                      axeb_arrange axeb_cpu
                      axeb_base checking)
# It answers MPIX_Query_cuda_support() in MPI's place.
set_target_properties(test_comm PROPERTIES ENABLE_EXPORTS ON)
add_dependencies(test_comm mock_nccl)

add_test(NAME comm COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/../mpirun.sh 5 $<TARGET_FILE:test_comm>)
set_tests_properties(comm PROPERTIES
  ENVIRONMENT "LD_LIBRARY_PATH=$<TARGET_FILE_DIR:mock_nccl>"
  TIMEOUT 120)
