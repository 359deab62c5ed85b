add_library(pot3d_cases OBJECT caller.c test_answers.c test_output.c test_sphere.c)
target_link_libraries(pot3d_cases PRIVATE dense_suite)

function(pot3d_program name gpu_source)
  add_executable(${name} ${gpu_source})
  target_link_libraries(${name} PRIVATE ${ARGN} pot3d_cases dense_suite)
endfunction()

function(pot3d_test name device label)
  add_test(NAME pot3d_${name} COMMAND ${ARGN})
  set_tests_properties(pot3d_${name} PROPERTIES
    ENVIRONMENT "AXEB_TEST_DEVICE=${device};AXEB_DEVICE=auto" LABELS ${label} SKIP_RETURN_CODE 77)
endfunction()

set(gpu ../suite/gpu_none.c)
if(AXEB_HAVE_CUDA)
  set(gpu ../suite/gpu_cuda.c CUDA::cudart_static)
endif()
pot3d_program(test_pot3d ${gpu} axeb_pot3d axeb)

# axeb_checked comes first, so it answers the calls that are meant for libaxeb.
pot3d_program(test_pot3d_checking ../checking/gpu_checking.c
              -Wl,--no-as-needed axeb_checked checking axeb_pot3d)
target_sources(test_pot3d_checking PRIVATE test_cards.c ../checking/behaviour.c)
target_include_directories(test_pot3d_checking PRIVATE ../checking)

pot3d_test(cpu cpu cpu test_pot3d pot3d_* sweep_*_pot3d_*)
pot3d_test(threads cpu cpu test_pot3d first_pot3d_*)
pot3d_test(checking cuda cpu test_pot3d_checking pot3d_*/gpu -*_every_pattern/*)
pot3d_test(cuda cuda cuda test_pot3d pot3d_*/gpu)
pot3d_test(memory_cuda cuda cuda test_pot3d freed_*_pot3d_*)
set_tests_properties(pot3d_memory_cuda PROPERTIES RUN_SERIAL ON)

if(TARGET axeb_pot3d_static)
  pot3d_program(test_pot3d_static ${gpu} axeb_pot3d_static axeb)
  pot3d_test(static_cpu cpu cpu test_pot3d_static pot3d_* -*_every_pattern/*)
  pot3d_test(static_cuda cuda cuda test_pot3d_static pot3d_*/gpu -*_every_pattern/*)
endif()

if(AXEB_HAVE_FORTRAN)
  add_executable(pot3d_cg cg.f90)
  target_link_libraries(pot3d_cg PRIVATE axeb_pot3d axeb_fortran)
  pot3d_test(fortran cpu cpu pot3d_cg gen:sphere:22x30x58)
  pot3d_test(fortran_published cpu cpu sh -c [[test -n "$AXEB_DATA" || exit 77
    cd "$AXEB_DATA/matrices" && exec "$0" pot3d_small.mtx.gz rhs/pot3d_small_b.mtx.gz 52]]
    $<TARGET_FILE:pot3d_cg>)
endif()

# Sanitizers add symbols and a runtime that a release does not have.
if(NOT AXEB_SANITIZE)
  # The script builds these itself, so this is only for warnings and linters.
  add_library(pot3d_clients OBJECT clients/main.c clients/old_driver.c)
  target_link_libraries(pot3d_clients PRIVATE axeb_headers)
  pot3d_test(install cpu cpu sh ${CMAKE_CURRENT_SOURCE_DIR}/check_install.sh ${CMAKE_COMMAND}
             ${CMAKE_C_COMPILER} ${PROJECT_BINARY_DIR})
  pot3d_test(tools cpu cpu sh ${CMAKE_CURRENT_SOURCE_DIR}/check_tools.sh ${CMAKE_COMMAND}
             ${CMAKE_C_COMPILER} ${PROJECT_SOURCE_DIR})
endif()
