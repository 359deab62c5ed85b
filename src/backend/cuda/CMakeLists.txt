# The CUDA runtime is linked statically, and cuBLAS is loaded on first use, so the module itself
# needs nothing but a driver.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cu)
add_library(axeb_cuda MODULE ${sources})
target_include_directories(axeb_cuda PRIVATE .)
target_link_libraries(axeb_cuda PRIVATE axeb_port axeb_base CUDA::cudart_static ${CMAKE_DL_LIBS})
target_link_options(axeb_cuda PRIVATE LINKER:--no-undefined LINKER:--exclude-libs,ALL)
target_compile_options(axeb_cuda PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-lineinfo>)
# A fused multiply-add would leave 1e-17 where the CPU finds a zero pivot.
set_source_files_properties(sparse/eliminate.cu sparse/eliminate_hub.cu
                            PROPERTIES COMPILE_OPTIONS -fmad=false)
add_dependencies(axeb axeb_cuda)
