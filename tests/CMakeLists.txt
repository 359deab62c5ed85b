find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(LAPACK REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS C)
find_path(CMOCKA_INCLUDE_DIR cmocka.h)
find_library(CMOCKA_LIBRARY cmocka)
if(NOT CMOCKA_INCLUDE_DIR OR NOT CMOCKA_LIBRARY)
  message(FATAL_ERROR "The tests need cmocka (libcmocka-dev). -DAXEB_TESTS=OFF leaves them out.")
endif()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

function(axeb_test_program name)
  add_executable(${name} ${ARGN})
  target_include_directories(${name} SYSTEM PRIVATE ${CMOCKA_INCLUDE_DIR})
  target_link_libraries(${name} PRIVATE axeb ${CMOCKA_LIBRARY} Threads::Threads ZLIB::ZLIB m)
endfunction()

# Each test_*.c here is a program that needs no GPU.
file(GLOB programs CONFIGURE_DEPENDS test_*.c)
foreach(source ${programs})
  get_filename_component(program ${source} NAME_WE)
  axeb_test_program(${program} ${source})
  string(REPLACE test_ "" name ${program})
  add_test(NAME ${name} COMMAND ${program})
endforeach()
target_link_libraries(test_far_entries PRIVATE axeb_cpu axeb_base)
target_sources(test_reading_numbers PRIVATE ../src/io/market/batch.c ../src/io/number.c)
target_include_directories(test_reading_numbers PRIVATE ../src/io ../src/port)
target_link_libraries(test_reading_numbers PRIVATE axeb_base)

# suite/ is one program that runs on every back end, so CUDA starts only once.
file(GLOB dense_tests CONFIGURE_DEPENDS suite/*.c)
set(sparse_tests ${dense_tests})
list(FILTER sparse_tests INCLUDE REGEX "/test_[^/]*$")
list(FILTER sparse_tests EXCLUDE REGEX "/test_(lu|qr)_[^/]*$")
list(FILTER dense_tests EXCLUDE REGEX "/gpu_[^/]*$")
list(REMOVE_ITEM dense_tests ${sparse_tests})

# The harness and the dense tests, which checking/ runs too.
add_library(dense_suite OBJECT ${dense_tests})
target_include_directories(dense_suite PUBLIC suite)
target_include_directories(dense_suite SYSTEM PUBLIC ${CMOCKA_INCLUDE_DIR})
target_link_libraries(dense_suite PUBLIC axeb_headers ${CMOCKA_LIBRARY} LAPACK::LAPACK
                      OpenMP::OpenMP_C Threads::Threads m)

# These only make test matrices and textbook answers, and take most of the suite's own time.
if(AXEB_SANITIZE)
  set_source_files_properties(suite/matrices.c suite/reference.c suite/vectors.c
                              PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize=all")
endif()

if(AXEB_HAVE_CUDA)
  axeb_test_program(test_suite ${sparse_tests} suite/gpu_cuda.c)
  target_link_libraries(test_suite PRIVATE CUDA::cudart_static)
  add_dependencies(test_suite axeb_cuda)
  find_path(AXEB_NVTX nvtx3/nvToolsExt.h PATHS ${CUDAToolkit_INCLUDE_DIRS} NO_DEFAULT_PATH)
  if(AXEB_NVTX AND CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.3)
    set_target_properties(test_suite PROPERTIES ENABLE_EXPORTS ON)
    add_subdirectory(marking)
  endif()
else()
  axeb_test_program(test_suite ${sparse_tests} suite/gpu_none.c)
endif()
target_link_libraries(test_suite PRIVATE dense_suite)

# QR's kernels are ten times slower under sanitizers, which learn little from more numbers of one
# shape. They get each test in double but for the sweeps, and the edges of the other types' kernels.
set(cpu_qr_tests qr_*)
set(checking_qr_tests qr_*/d/gpu qr_*_submatrix_*/z/host qr_refuses_*/d/host qr_solve*/d/host
                      qr_*_allocation*/d/host qr_*_workspace_*/d/host)
if(AXEB_SANITIZE)
  set(slow_qr_tests -qr_is_accurate_*/d/* -qr_gives_* -qr_*_accepted_* -qr_*_70000_*)
  set(cpu_qr_tests qr_*/d/* qr_*_edges_of_* qr_*_submatrix_* qr_*_without_full_rank/s/*
                   qr_*_extreme_scales/s/* ${slow_qr_tests})
  list(APPEND checking_qr_tests ${slow_qr_tests} -qr_*_edges_of_* -qr_*/z/* -qr_*_lack_of_rank/d/host)
endif()

add_subdirectory(blas)
add_subdirectory(checking)
add_subdirectory(threads)
if(AXEB_SANITIZE_THREADS)
  return()
endif()
add_subdirectory(direct)
add_subdirectory(arrange)
add_subdirectory(pot3d)
if(AXEB_HAVE_MPI)
  add_subdirectory(comm)
  add_subdirectory(load)
  add_subdirectory(mpi)
  add_subdirectory(mpi_threads)
  add_subdirectory(scalapack)
endif()

find_package(Python3 REQUIRED COMPONENTS Interpreter)
foreach(device cpu cuda)
  # The published files are a test apart, so that ctest says when it lacks them.
  set(discover [["$0" --probe && exec "$1" -m unittest discover -s tests/cli]])
  add_test(NAME cli_${device}
           COMMAND sh -c "unset AXEB_DATA; ${discover}"
                   $<TARGET_FILE:test_suite> ${Python3_EXECUTABLE})
  add_test(NAME published_${device}
           COMMAND sh -c "test -n \"$AXEB_DATA\" || exit 77; ${discover} -p test_published.py"
                   $<TARGET_FILE:test_suite> ${Python3_EXECUTABLE})
  add_test(NAME collection_${device}
           COMMAND sh -c [[test -n "$AXEB_DATA" || exit 77; exec "$0" 'collection_*']]
                   $<TARGET_FILE:test_suite>)
  set_tests_properties(cli_${device} published_${device} collection_${device} PROPERTIES
    ENVIRONMENT "AXEB_TEST_DEVICE=${device};AXEB=${PROJECT_BINARY_DIR}/axeb"
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    LABELS ${device}
    SKIP_RETURN_CODE 77)
endforeach()

add_subdirectory(bench)
add_subdirectory(docs)
# The fuzzer brings sanitizers of its own.
if(NOT AXEB_SANITIZE)
  add_subdirectory(fuzz)
endif()
if(TARGET axeb_python)
  add_subdirectory(python)
endif()
if(AXEB_HAVE_FORTRAN)
  add_subdirectory(fortran)
endif()

# The tests of huge matrices run in small here, so that they are sound when they are asked for.
set(small_sizes AXEB_TEST_SPARSE_ENTRIES=500000 AXEB_TEST_DENSE_ROWS=200 AXEB_TEST_TALL_ROWS=5001)
add_test(NAME huge_in_small COMMAND test_suite huge_*)
set_tests_properties(huge_in_small PROPERTIES
  ENVIRONMENT "AXEB_TEST_DEVICE=cpu;${small_sizes}")

# Sanitizers hold on to freed memory, and learn nothing from a repeat.
set(long_tests -repeats_*_alone/*)
if(AXEB_SANITIZE)
  set(long_tests -repeats_* -freed_*rounds* -threads_*_team_*)
endif()
add_test(NAME suite_cpu COMMAND test_suite -qr_* -collection_* ${long_tests})
add_test(NAME suite_cpu_qr COMMAND test_suite ${cpu_qr_tests})
set_tests_properties(suite_cpu suite_cpu_qr PROPERTIES ENVIRONMENT AXEB_TEST_DEVICE=cpu LABELS cpu)

# A GPU's tests mostly wait for their references on the host, so they come in parts for ctest -j.
function(axeb_gpu_part name path)
  add_test(NAME suite_cuda_${name} COMMAND test_suite ${ARGN})
  set_tests_properties(suite_cuda_${name} PROPERTIES
    ENVIRONMENT "AXEB_TEST_DEVICE=cuda;AXEB_CUDA_PATH=${path};OPENBLAS_NUM_THREADS=1;OMP_NUM_THREADS=2"
    LABELS cuda
    SKIP_RETURN_CODE 77)
endfunction()

set(apart -freed_* -*_tours_* -sweep_* -repeats_* -threads_*)
foreach(type s d c z)
  axeb_gpu_part(${type}_host fast */${type}/host ${apart} -collection_*)
  axeb_gpu_part(${type}_gpu fast */${type}/gpu ${apart})
  axeb_gpu_part(${type}_portable portable
                lu_*/${type}/gpu qr_*/${type}/gpu solve_*_every_pattern/${type}/gpu
                iteration_*/${type}/gpu -*_tours_*)
endforeach()
foreach(path fast portable)
  axeb_gpu_part(tour_${path} ${path} *_tours_*)
  set_property(TEST suite_cuda_tour_${path} APPEND PROPERTY LABELS tour)
endforeach()
axeb_gpu_part(sweeps fast sweep_*)
axeb_gpu_part(repeats fast repeats_* -*_rival/*)
axeb_gpu_part(threads fast threads_*)
# One reads the free memory of the whole card, and the other takes much of it.
axeb_gpu_part(memory fast freed_*)
axeb_gpu_part(tall fast huge_tall_*)
set_property(TEST suite_cuda_tall APPEND PROPERTY ENVIRONMENT AXEB_TEST_TALL_ROWS=60000000)
set_tests_properties(suite_cuda_memory suite_cuda_tall PROPERTIES RUN_SERIAL ON)

# The steady state is 4 x (1 - x), and each step divides its k-th sine mode by 1 + (k pi)^2 dt.
add_test(NAME example COMMAND time_steps)
set_tests_properties(example PROPERTIES
  PASS_REGULAR_EXPRESSION "1\\.0000 in the middle.*t = 0\\.15: 0\\.2905 [^\n]*\n$")

add_test(NAME packages
         COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/check_packages.sh ${PROJECT_SOURCE_DIR})

add_test(NAME swept_calls
         COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/check_sweeps.sh ${PROJECT_SOURCE_DIR})

# Sanitizers add symbols and a runtime that a release does not have.
if(NOT AXEB_SANITIZE)
  set(check_exports sh ${CMAKE_CURRENT_SOURCE_DIR}/check_exports.sh)
  set(headers ${PROJECT_SOURCE_DIR}/include/axeb)
  add_test(NAME exports COMMAND ${check_exports} ${headers}/axeb.h
                                "cu|nv|nccl|mpi|axeb_mpi|superlu|amd|blas|openblas"
                                $<TARGET_FILE:axeb> $<TARGET_FILE:axeb_cli>)
  if(TARGET axeb_mpi)
    add_test(NAME exports_mpi COMMAND ${check_exports} ${headers}/axeb_mpi.h "cu|nv|nccl|scalapack"
                                      $<TARGET_FILE:axeb_mpi> $<TARGET_FILE:axeb_command_mpi>)
  endif()
  if(TARGET axeb_python)
    set(python_module $<TARGET_FILE:axeb_python>)
  endif()
  add_test(NAME exports_listed
           COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/exports/check.sh ${CMAKE_COMMAND}
                   ${PROJECT_BINARY_DIR} ${python_module})
  foreach(kind install deb)
    add_test(NAME ${kind}
             COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/check_${kind}.sh ${CMAKE_COMMAND}
                     ${CMAKE_C_COMPILER} ${PROJECT_BINARY_DIR} ${PROJECT_SOURCE_DIR}
                     $<$<BOOL:${AXEB_HAVE_FORTRAN}>:${CMAKE_Fortran_COMPILER}>)
  endforeach()
  set_tests_properties(deb PROPERTIES SKIP_RETURN_CODE 77)
endif()
