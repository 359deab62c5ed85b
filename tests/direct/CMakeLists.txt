# The program holds the layers itself, so it looks for modules beside the name that it is run by.
axeb_test_program(test_direct main.c rig.c test_failures.c test_fill.c test_solves.c)
target_include_directories(test_direct PRIVATE ../checking)
target_link_libraries(test_direct PRIVATE axeb_direct axeb_dense axeb_arrange axeb_cpu axeb_base
                      checking)
set_target_properties(test_direct PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
file(CREATE_LINK ${PROJECT_BINARY_DIR}/test_direct ${CMAKE_CURRENT_BINARY_DIR}/alone SYMBOLIC)

add_test(NAME direct_without_superlu COMMAND ${CMAKE_CURRENT_BINARY_DIR}/alone cpu without_*)
if(AXEB_HAVE_SUPERLU)
  foreach(device cpu checking cuda)
    add_test(NAME direct_${device} COMMAND test_direct ${device} direct_*)
    set_tests_properties(direct_${device} PROPERTIES
      LABELS ${device} SKIP_RETURN_CODE 77 FAIL_REGULAR_EXPRESSION "expand|alloc fails|enough memory")
  endforeach()
endif()
