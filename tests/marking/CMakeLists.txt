# A second link of the CUDA back end's own objects, for racecheck. It stands beside a second libaxeb,
# which test_suite takes if LD_LIBRARY_PATH names this folder.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(marking_cuda MODULE mark_launches.c $<TARGET_OBJECTS:axeb_cuda>)
get_target_property(needs axeb_cuda LINK_LIBRARIES)
target_link_libraries(marking_cuda PRIVATE ${needs} Threads::Threads)
target_link_options(marking_cuda PRIVATE LINKER:--wrap=cudaLaunchKernelExC LINKER:--exclude-libs,ALL)
set_target_properties(marking_cuda PROPERTIES OUTPUT_NAME axeb_cuda LINKER_LANGUAGE CUDA)
add_dependencies(marking_cuda axeb_cuda)

add_library(axeb_marking SHARED)
get_target_property(layers axeb LINK_LIBRARIES)
target_link_libraries(axeb_marking PRIVATE ${layers})
get_target_property(abi axeb SOVERSION)
set_target_properties(axeb_marking PROPERTIES OUTPUT_NAME axeb SOVERSION ${abi})
if(AXEB_HAVE_SUPERLU)
  file(CREATE_LINK ${PROJECT_BINARY_DIR}/libaxeb_superlu.so
       ${CMAKE_CURRENT_BINARY_DIR}/libaxeb_superlu.so SYMBOLIC)
endif()
