add_executable(test_mpi_threads test_mpi_threads.c)
target_link_libraries(test_mpi_threads PRIVATE axeb_mpi Threads::Threads)
foreach(level funneled serialized multiple)
  add_test(NAME mpi_threads_${level}
           COMMAND ${PROJECT_SOURCE_DIR}/tests/mpirun.sh 4 $<TARGET_FILE:test_mpi_threads> ${level})
  set_tests_properties(mpi_threads_${level} PROPERTIES RUN_SERIAL ON SKIP_RETURN_CODE 77 TIMEOUT 300)
endforeach()
