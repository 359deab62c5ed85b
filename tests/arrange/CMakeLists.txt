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
