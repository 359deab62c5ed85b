find_package(OpenMP REQUIRED COMPONENTS C)

add_library(axeb_bench_support OBJECT common/support.c ${PROJECT_SOURCE_DIR}/cli/text.c)
target_include_directories(axeb_bench_support PUBLIC . ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(axeb_bench_support PUBLIC m)

add_library(axeb_bench_common STATIC
  common/arguments.c common/ceilings.c common/contest.c common/dense.c common/device.c
  common/json.c common/output.c common/peer.c common/result.c common/timing.c)
target_link_libraries(axeb_bench_common
                      PUBLIC axeb axeb_bench_support OpenMP::OpenMP_C ${CMAKE_DL_LIBS})

add_executable(axeb-bench
  main.c
  lu/measure.c lu/ours.c lu/problem.c lu/suite.c
  panel/suite.c
  qr/check.c qr/measure.c qr/problem.c qr/suite.c
  refine/measure.c refine/problem.c refine/suite.c
  sparse/calls.c sparse/dropin.c sparse/measure.c sparse/ours.c sparse/problem.c
  sparse/race.c sparse/reference.c sparse/suite.c sparse/turns.c)
target_link_libraries(axeb-bench PRIVATE axeb_bench_common axeb_bench_support axeb_pot3d)

# A peer is a module beside the executable, which therefore starts where the peer is not installed.
function(axeb_bench_peer name)
  add_library(axeb-bench-${name} MODULE ${ARGN})
  set_target_properties(axeb-bench-${name} PROPERTIES PREFIX "")
  target_link_libraries(axeb-bench-${name} PRIVATE axeb_bench_support)
  add_dependencies(axeb-bench axeb-bench-${name})
endfunction()

if(AXEB_HAVE_CUDA)
  target_sources(axeb_bench_common PRIVATE common/gpu.c common/random.cu common/row_sums.cu)
  target_compile_definitions(axeb_bench_common PRIVATE AXEB_BENCH_CUDA)
  target_link_libraries(axeb_bench_common PRIVATE CUDA::cudart_static)
endif()

function(axeb_bench_gpu_peer library)
  axeb_bench_peer(${library} peers/nvidia.c ${ARGN})
  set_target_properties(axeb-bench-${library} PROPERTIES BUILD_RPATH "${CUDAToolkit_LIBRARY_DIR}")
  target_link_libraries(axeb-bench-${library}
                        PRIVATE CUDA::${library} CUDA::cublas CUDA::cudart_static)
endfunction()

if(AXEB_HAVE_CUDA AND TARGET CUDA::cusparse AND TARGET CUDA::cublas)
  axeb_bench_gpu_peer(cusparse
    peers/cusparse/contender.c peers/cusparse/ilu.c peers/cusparse/kernels.cu
    peers/cusparse/krylov.c peers/cusparse/product.c peers/cusparse/vendor.c)
  target_compile_definitions(axeb-bench-cusparse PRIVATE DISABLE_CUSPARSE_DEPRECATED)
endif()

if(AXEB_HAVE_CUDA AND TARGET CUDA::cusolver AND TARGET CUDA::cublas)
  axeb_bench_gpu_peer(cusolver
    peers/cusolver/gesv.c peers/cusolver/library.c peers/cusolver/lu.c peers/cusolver/qr.c
    peers/cusolver/upper.cu)
endif()

find_library(AXEB_OPENBLAS openblas)
if(AXEB_OPENBLAS)
  axeb_bench_peer(openblas peers/openblas/library.c peers/openblas/qr.c)
  target_link_libraries(axeb-bench-openblas PRIVATE ${AXEB_OPENBLAS})
endif()

if(AXEB_HAVE_SUPERLU)
  axeb_bench_peer(superlu peers/superlu/child.c peers/superlu/contender.c)
  target_include_directories(axeb-bench-superlu SYSTEM PRIVATE ${SUPERLU_INCLUDE_DIR})
  target_link_libraries(axeb-bench-superlu PRIVATE ${SUPERLU_LIBRARY})
endif()

find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(AXEB_PETSC QUIET PETSc>=3.18)
endif()
if(AXEB_PETSC_FOUND AND TARGET axeb_mpi)
  axeb_bench_peer(petsc
    peers/petsc/ours.c peers/petsc/part.c peers/petsc/ranks.c peers/petsc/solver.c sparse/calls.c)
  target_include_directories(axeb-bench-petsc SYSTEM PRIVATE ${AXEB_PETSC_INCLUDE_DIRS})
  target_link_libraries(axeb-bench-petsc PRIVATE ${AXEB_PETSC_LINK_LIBRARIES} axeb_mpi)
endif()

if(TARGET axeb_mpi)
  add_executable(axeb-bench-grid
    grid/check.c grid/dropin.c grid/entry.c grid/main.c grid/matrix.c grid/ours.c grid/phases.c
    grid/ranks.c grid/search.c)
  target_link_libraries(axeb-bench-grid PRIVATE axeb_bench_common axeb_bench_support axeb_mpi)
  add_dependencies(axeb-bench axeb-bench-grid)
  find_library(AXEB_BENCH_SCALAPACK NAMES scalapack-openmpi scalapack)
endif()

if(TARGET axeb_mpi AND AXEB_BENCH_SCALAPACK AND AXEB_OPENBLAS)
  axeb_bench_peer(scalapack peers/scalapack/contender.c)
  # OpenBLAS is a direct dependency, so it comes before whatever BLAS ScaLAPACK was linked with.
  target_link_libraries(axeb-bench-scalapack
                        PRIVATE ${AXEB_OPENBLAS} ${AXEB_BENCH_SCALAPACK} MPI::MPI_C ${CMAKE_DL_LIBS})
endif()
