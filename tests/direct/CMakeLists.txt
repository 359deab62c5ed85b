# The program holds the layers itself, so it looks for modules beside the name that it is run by.
# It holds the checking back end too: compute-sanitizer would take that library for NVIDIA's driver.
axeb_test_program(test_direct main.c rig.c test_failures.c test_fill.c test_solves.c)
target_include_directories(test_direct PRIVATE ../checking)
target_link_libraries(test_direct PRIVATE axeb_direct axeb_dense axeb_arrange axeb_cpu axeb_base
                      checking_parts)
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

# Programs that have loaded the same SuperLU already, and another one.
if(AXEB_HAVE_SUPERLU AND NOT AXEB_SANITIZE)
  add_library(other_superlu MODULE other_superlu.c)
  add_dependencies(test_direct other_superlu)
  add_test(NAME direct_beside_same_superlu COMMAND test_direct cpu direct_*)
  add_test(NAME direct_beside_other_superlu COMMAND test_direct cpu direct_keeps_*)
  set_tests_properties(direct_beside_same_superlu PROPERTIES
    ENVIRONMENT LD_PRELOAD=${SUPERLU_LIBRARY})
  set_tests_properties(direct_beside_other_superlu PROPERTIES
    ENVIRONMENT LD_PRELOAD=$<TARGET_FILE:other_superlu>)
endif()
