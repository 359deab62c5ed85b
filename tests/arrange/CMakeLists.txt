# No caller sees these steps by themselves, so the tests call the layers.
add_executable(test_arrange main.c samples.c test_entries.c test_matching.c test_orders.c
                            test_threshold.c)
target_include_directories(test_arrange SYSTEM PRIVATE ${CMOCKA_INCLUDE_DIR})
get_target_property(layers axeb LINK_LIBRARIES)
target_link_libraries(test_arrange PRIVATE ${layers} ${CMOCKA_LIBRARY})
add_dependencies(test_arrange checking)

add_test(NAME arrange_cpu COMMAND test_arrange)
add_test(NAME arrange_checking COMMAND test_arrange $<TARGET_FILE:checking>)
if(AXEB_HAVE_CUDA)
  add_dependencies(test_arrange axeb_cuda)
  add_test(NAME arrange_cuda COMMAND test_arrange $<TARGET_FILE:axeb_cuda>)
  set_tests_properties(arrange_cuda PROPERTIES LABELS cuda SKIP_RETURN_CODE 77)
endif()

# A copy of the layer that counts its own work.
get_target_property(arranging axeb_arrange SOURCES)
add_library(metered_arrange OBJECT ${arranging} test_work.c)
target_compile_options(metered_arrange PRIVATE -fsanitize-coverage=trace-pc)
target_include_directories(metered_arrange PRIVATE ${PROJECT_SOURCE_DIR}/src/arrange)
target_include_directories(metered_arrange SYSTEM PUBLIC ${CMOCKA_INCLUDE_DIR})
target_link_libraries(metered_arrange PUBLIC axeb_port)
add_executable(test_work meter.c samples.c)
target_link_libraries(test_work PRIVATE metered_arrange axeb_base m ${CMAKE_DL_LIBS}
                                        ${CMOCKA_LIBRARY})
add_test(NAME arrange_work COMMAND test_work)
