# The tests' own loops are tiny, and compile far faster unoptimized. gfortran then takes each array
# that an assignment allocates for uninitialized.
add_compile_options("$<${gfortran}:-O0;-g1;-fcheck=bounds;-Wno-uninitialized>")

add_library(fortran_checks STATIC checks.f90)
target_link_libraries(fortran_checks PUBLIC axeb_fortran)
target_include_directories(fortran_checks PUBLIC ${CMAKE_CURRENT_BINARY_DIR})

add_executable(test_fortran contexts.f90 refusals.f90 main.F90)
target_link_libraries(test_fortran PRIVATE fortran_checks LAPACK::LAPACK)
add_test(NAME fortran COMMAND test_fortran)

# As an object library it would not hear from Ninja that the modules have changed.
add_library(fortran_on_device STATIC device.f90)
target_link_libraries(fortran_on_device PUBLIC fortran_checks)

# axeb_checked comes first, so it answers the module's calls into libaxeb.
add_executable(test_fortran_checking ../checking/gpu_checking.c)
target_include_directories(test_fortran_checking PRIVATE ../checking ../suite)
target_link_libraries(test_fortran_checking PRIVATE checking axeb_checked fortran_on_device axeb_port)
target_link_options(test_fortran_checking PRIVATE LINKER:--no-as-needed)
set_target_properties(test_fortran_checking PROPERTIES LINKER_LANGUAGE Fortran)
add_test(NAME fortran_checking COMMAND test_fortran_checking dense)

if(AXEB_HAVE_CUDA)
  add_executable(test_fortran_cuda fixture.c ../suite/gpu_cuda.c)
  target_include_directories(test_fortran_cuda PRIVATE ../suite)
  target_include_directories(test_fortran_cuda SYSTEM PRIVATE ${CMOCKA_INCLUDE_DIR})
  target_link_libraries(test_fortran_cuda PRIVATE fortran_on_device CUDA::cudart_static
                        ${CMOCKA_LIBRARY})
  set_target_properties(test_fortran_cuda PROPERTIES LINKER_LANGUAGE Fortran)
  add_dependencies(test_fortran_cuda axeb_cuda)
  add_test(NAME fortran_cuda COMMAND test_fortran_cuda)
  set_tests_properties(fortran_cuda PROPERTIES LABELS cuda SKIP_RETURN_CODE 77)
endif()

if(AXEB_HAVE_MPI)
  find_package(MPI QUIET COMPONENTS Fortran)
endif()
if(MPI_Fortran_HAVE_F08_MODULE)
  add_executable(test_fortran_mpi grid_main.F90)
  target_link_libraries(test_fortran_mpi PRIVATE fortran_checks axeb_mpi_fortran MPI::MPI_Fortran)
  add_test(NAME mpi_fortran
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/../mpirun.sh 3 $<TARGET_FILE:test_fortran_mpi>)
  set_tests_properties(mpi_fortran PROPERTIES RUN_SERIAL ON TIMEOUT 300)
elseif(AXEB_HAVE_MPI)
  add_test(NAME mpi_fortran COMMAND sh -c "echo This MPI has no module mpi_f08.; exit 77")
  set_tests_properties(mpi_fortran PROPERTIES SKIP_RETURN_CODE 77)
endif()

if(CMAKE_Fortran_COMPILER_ID STREQUAL GNU AND NOT AXEB_SANITIZE)
  add_test(NAME fortran_drift
           COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/check_drift.py
                   ${CMAKE_C_COMPILER} ${CMAKE_Fortran_COMPILER})
endif()
