if(NOT AXEB_SANITIZE)
  add_test(NAME docs COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_pages.py)
  add_test(NAME chart COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_chart.py)
endif()

if(NOT AXEB_HAVE_MPI)
  return()
endif()

# test_moving calls the functions that the page itself shows.
set(page ${PROJECT_SOURCE_DIR}/docs/moving.md)
add_custom_command(OUTPUT moving.inc DEPENDS ${page} VERBATIM
                   COMMAND awk [[/^```/ { is_c = /^```c$/; next } is_c]] ${page} > moving.inc)
axeb_test_program(test_moving test_moving.c moving.inc)
target_include_directories(test_moving PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(test_moving PRIVATE axeb_mpi)
add_test(NAME mpi_moving
         COMMAND sh ${PROJECT_SOURCE_DIR}/tests/mpirun.sh 4 $<TARGET_FILE:test_moving>)
set_tests_properties(mpi_moving PROPERTIES PROCESSORS 2 TIMEOUT 60)
