# Further arguments are its environment.
function(axeb_docs_test name script)
  add_test(NAME ${name} COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/${script})
  set_property(TEST ${name} PROPERTY ENVIRONMENT ${ARGN})
endfunction()

if(NOT AXEB_SANITIZE)
  axeb_docs_test(chart test_chart.py)
  axeb_docs_test(docs test_pages.py)
  axeb_docs_test(reference test_reference.py AXEB_LIBRARY=${PROJECT_BINARY_DIR}/libaxeb.so)
  axeb_docs_test(manual test_manual.py AXEB=${PROJECT_BINARY_DIR}/axeb
                 AXEB_MANUAL=${PROJECT_BINARY_DIR}/cli/manual)
  axeb_docs_test(samples test_samples.py AXEB_BUILD=${PROJECT_BINARY_DIR} CMAKE=${CMAKE_COMMAND}
                 CC=${CMAKE_C_COMPILER} FC=${CMAKE_Fortran_COMPILER})
endif()

if(NOT AXEB_HAVE_MPI)
  return()
endif()

# test_moving calls the functions that the page itself shows.
set(page ${PROJECT_SOURCE_DIR}/docs/moving.md)
add_custom_command(OUTPUT moving.inc DEPENDS ${page} VERBATIM
                   COMMAND awk [[/^```/ { is_c = /by=test_moving$/; next } is_c]] ${page} > moving.inc)
axeb_test_program(test_moving test_moving.c moving.inc)
target_include_directories(test_moving PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(test_moving PRIVATE axeb_mpi)
add_test(NAME mpi_moving
         COMMAND sh ${PROJECT_SOURCE_DIR}/tests/mpirun.sh 4 $<TARGET_FILE:test_moving>)
set_tests_properties(mpi_moving PROPERTIES PROCESSORS 2 TIMEOUT 60)
