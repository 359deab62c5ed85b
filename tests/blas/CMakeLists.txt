add_library(blas_stand_in SHARED stand_in.c)
target_link_libraries(blas_stand_in PRIVATE axeb_headers)
set_target_properties(blas_stand_in PROPERTIES
  OUTPUT_NAME openblas SOVERSION 0 LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

axeb_test_program(test_blas test_blas.c)
target_link_libraries(test_blas PRIVATE blas_stand_in)
add_test(NAME blas COMMAND test_blas)
# On some processors, the other path needs no BLAS for a matrix of that size.
set_tests_properties(blas PROPERTIES ENVIRONMENT AXEB_CPU_PATH=portable)
