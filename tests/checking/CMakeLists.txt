# The checking back end stands as libaxeb_cuda.so beside a second libaxeb, which loads it as it
# would the real one. Its own file name passes for that of NVIDIA's driver, which libaxeb looks for.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(checking_parts OBJECT blocks.c chores.c dense.c device.c kernels.c ordered.c sparse.c
                                  streams.c)
target_link_libraries(checking_parts PRIVATE axeb_cpu axeb_base)
add_library(checking SHARED)
target_link_libraries(checking PRIVATE checking_parts axeb_cpu axeb_base)
set_target_properties(checking PROPERTIES OUTPUT_NAME checking_libcuda)
file(CREATE_LINK libchecking_libcuda.so ${CMAKE_CURRENT_BINARY_DIR}/libaxeb_cuda.so SYMBOLIC)
if(AXEB_HAVE_SUPERLU)
  file(CREATE_LINK ${PROJECT_BINARY_DIR}/libaxeb_superlu.so
       ${CMAKE_CURRENT_BINARY_DIR}/libaxeb_superlu.so SYMBOLIC)
endif()

add_library(axeb_checked SHARED)
get_target_property(layers axeb LINK_LIBRARIES)
target_link_libraries(axeb_checked PRIVATE ${layers})

add_executable(test_checking behaviour.c gpu_checking.c test_checking.c test_qr_orders.c
                             ../suite/test_gmres.c ../suite/test_observer.c
                             ../suite/test_precond_arranged.c ../suite/test_precond_factors.c
                             ../suite/test_sweeps.c ../suite/test_devices.c ../suite/test_properties.c
                             ../suite/test_tours.c ../suite/test_hard_systems.c ../suite/test_strategy.c
                             ../suite/test_watching.c)
target_link_libraries(test_checking PRIVATE dense_suite checking axeb_checked)

# The suite's large cases are there for real kernels.
add_test(NAME checking
         COMMAND test_checking checking_* lu_*/d/* lu_ring_* ${checking_qr_tests} gmres_*/[dc]/gpu
                 precond_*/[dc]/gpu observer_* watcher_* sparse_tours_*/d/gpu
                 devices_*/d/* sparse_property_*/d/gpu sweep_*_memory/d/*
                 extreme_scale_may_*/d/gpu strategy_*_its_fill/*
                 -*_near_* -*large* -*_rows/* -*far_apart* -*70000* -*32_bit* -??_checker_*
                 -lu_tours_[sw]* -*cpu_threads* -gmres_*_threads_*)
set_tests_properties(checking PROPERTIES ENVIRONMENT AXEB_TEST_DEVICE=cuda)
