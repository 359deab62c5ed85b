# Other builds have these for the linters alone.
add_library(thread_tools OBJECT EXCLUDE_FROM_ALL openmp.c test_race.c)
target_include_directories(thread_tools PUBLIC ../suite)
target_include_directories(thread_tools SYSTEM PUBLIC ${CMOCKA_INCLUDE_DIR})
target_link_libraries(thread_tools PUBLIC axeb_headers ${CMOCKA_LIBRARY} OpenMP::OpenMP_C
                      Threads::Threads m)
if(NOT AXEB_SANITIZE_THREADS)
  return()
endif()

# As little of the suite as will do, since it is compiled once more for this.
set(sources awkward dense_matrices errands_dense errands_files errands_sparse harness intercept
            ledger main matrices runner supplies test_threads vectors)
list(TRANSFORM sources REPLACE .+ ../suite/\\0.c)
add_executable(test_threads ${sources} ../checking/gpu_checking.c)
target_include_directories(test_threads PRIVATE ../checking)
target_link_libraries(test_threads PRIVATE thread_tools checking axeb_checked)
if(TARGET axeb_superlu)
  add_dependencies(test_threads axeb_superlu)
endif()

function(axeb_threads_test name device pattern)
  add_test(NAME threads_${name} COMMAND test_threads ${pattern})
  set_tests_properties(threads_${name} PROPERTIES
    ENVIRONMENT "AXEB_TEST_DEVICE=${device};OPENBLAS_NUM_THREADS=1;TSAN_OPTIONS=halt_on_error=1")
endfunction()

axeb_threads_test(cpu cpu threads_*)
axeb_threads_test(checking cuda threads_*_context_*/gpu)
axeb_threads_test(race cpu race_*)
set_tests_properties(threads_race PROPERTIES PASS_REGULAR_EXPRESSION "data race.*options_set")
