# A layer sees its own folder and those of the layers it names, so dependencies run one way.
function(axeb_layer name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.c)
  add_library(${name} OBJECT ${sources})
  target_include_directories(${name} PUBLIC ${folder})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)

add_library(axeb_headers INTERFACE)
target_include_directories(axeb_headers INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

axeb_layer(axeb_base base axeb_headers m ${CMAKE_DL_LIBS})

add_library(axeb_port INTERFACE)
target_include_directories(axeb_port INTERFACE port)
target_link_libraries(axeb_port INTERFACE axeb_base)

axeb_layer(axeb_cpu backend/cpu axeb_port OpenMP::OpenMP_C Threads::Threads ${CMAKE_DL_LIBS})
set(portable_loops backend/cpu/inner_portable.c backend/cpu/dense/leaves_portable.c)
set(avx2_loops backend/cpu/inner_avx2.c backend/cpu/dense/leaves_avx2.c)
# Clang warns of each complex loop that it leaves scalar.
set_property(SOURCE ${portable_loops} ${avx2_loops} PROPERTY COMPILE_OPTIONS
             -ffp-contract=fast $<$<C_COMPILER_ID:Clang>:-Wno-pass-failed>)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  set_property(SOURCE ${avx2_loops} APPEND PROPERTY COMPILE_OPTIONS -mavx2 -mfma)
endif()
# Sanitized tests spend much of their time here, and these loops take twice as long at -O1.
if(AXEB_SANITIZE)
  set_property(SOURCE backend/cpu/inner_avx2.c APPEND PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
endif()
axeb_layer(axeb_arrange arrange axeb_port)
axeb_layer(axeb_dense dense axeb_port)
axeb_layer(axeb_direct direct axeb_dense axeb_arrange)
axeb_layer(axeb_sparse sparse axeb_arrange axeb_direct)
axeb_layer(axeb_io io axeb_port ZLIB::ZLIB)
axeb_layer(axeb_api api axeb_dense axeb_sparse axeb_io ${CMAKE_DL_LIBS})

add_library(axeb SHARED)
target_link_libraries(axeb PRIVATE axeb_api axeb_dense axeb_sparse axeb_direct axeb_arrange
                      axeb_io axeb_cpu axeb_base)
target_include_directories(axeb PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_options(axeb PRIVATE LINKER:--no-undefined)
set_target_properties(axeb PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)

if(AXEB_HAVE_MPI)
  axeb_layer(axeb_comm comm axeb_port MPI::MPI_C ${CMAKE_DL_LIBS})
  axeb_layer(axeb_grid grid axeb_dense)
  axeb_layer(axeb_grid_sparse grid_sparse axeb_sparse)
  axeb_layer(axeb_grid_api grid_api axeb_api axeb_grid axeb_grid_sparse axeb_comm)

  # libaxeb exports nothing private, so libaxeb_mpi has its own copy of what it needs of these.
  add_library(axeb_inner STATIC)
  target_link_libraries(axeb_inner PRIVATE axeb_api axeb_dense axeb_sparse axeb_direct axeb_arrange
                        axeb_io axeb_base)

  add_library(axeb_mpi SHARED)
  target_link_libraries(axeb_mpi PUBLIC axeb MPI::MPI_C)
  target_link_libraries(axeb_mpi PRIVATE axeb_grid_api axeb_grid axeb_grid_sparse axeb_comm axeb_inner)
  target_link_options(axeb_mpi PRIVATE LINKER:--no-undefined LINKER:--exclude-libs,ALL)
  set_target_properties(axeb_mpi PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
endif()

if(AXEB_HAVE_CUDA)
  add_subdirectory(backend/cuda)
endif()
if(AXEB_HAVE_SUPERLU)
  add_subdirectory(superlu)
endif()
