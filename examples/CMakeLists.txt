# Part of axeb's build, and also a project of its own that uses an installed axeb:
#   cmake -S examples -B build-examples -DCMAKE_PREFIX_PATH=DIR
if(NOT TARGET axeb::axeb)
  cmake_minimum_required(VERSION 3.18)
  project(axeb_examples LANGUAGES C)
  find_package(axeb REQUIRED OPTIONAL_COMPONENTS mpi fortran)
  if(axeb_fortran_FOUND)
    enable_language(Fortran OPTIONAL)
  endif()
endif()

function(axeb_example name library)
  file(GLOB source ${name}.c ${name}.f90)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ${library} m)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

axeb_example(time_steps axeb::axeb)
axeb_example(dense_lu axeb::axeb)
axeb_example(dense_steps axeb::axeb)
axeb_example(dense_qr axeb::axeb)
if(TARGET axeb::axeb_mpi)
  axeb_example(grid_lu axeb::axeb_mpi)
  axeb_example(grid_sparse axeb::axeb_mpi)
endif()

# The figures are those of LAPACK's dgesv for the same matrices.
enable_testing()
add_test(NAME example_dense COMMAND dense_lu)
set_tests_properties(example_dense PROPERTIES
  PASS_REGULAR_EXPRESSION "charge 0\\.07626,.*dipole moment 0\\.00802;")

add_test(NAME example_steps COMMAND dense_steps)
set_tests_properties(example_steps PROPERTIES
  PASS_REGULAR_EXPRESSION "total heat 1\\.000000000000, peak 0\\.01248546, from single")

add_test(NAME example_qr COMMAND dense_qr)
set_tests_properties(example_qr PROPERTIES PASS_REGULAR_EXPRESSION
  "R = .-3\\.0000 -3\\.0000. 0 -1\\.4142.\n.I - Q.T Q. = (0\\.0e\\+00|.\\..e-1[5-9])")

if(TARGET axeb::axeb_fortran AND CMAKE_Fortran_COMPILER_WORKS)
  axeb_example(hanging_chain axeb::axeb_fortran)
  add_test(NAME example_fortran COMMAND hanging_chain)
  set_tests_properties(example_fortran PROPERTIES
    PASS_REGULAR_EXPRESSION "sags by 0\\.1250.*y = +0\\.5000 x.2 +-0\\.5000 x")
endif()
