if(NOT TARGET axeb-bench-grid OR NOT TARGET axeb-bench-openblas OR AXEB_SANITIZE)
  return()
endif()

add_library(bench_spoil MODULE spoil.c)
set_target_properties(bench_spoil PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(bench_spoil PRIVATE axeb_mpi ${CMAKE_DL_LIBS})
# The real functions must be in the global scope, also where only a module links libaxeb_mpi.
target_link_options(bench_spoil PRIVATE LINKER:--no-as-needed)

foreach(part grid.Benchmark grid.Model qr.Qr refine.Refine sparse.Auto sparse.Dropin sparse.Ranks)
  string(REGEX REPLACE ".*\\." bench_ name ${part})
  string(TOLOWER ${name} name)
  add_test(NAME ${name} COMMAND ${Python3_EXECUTABLE} -B -m unittest test_${part}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "AXEB_BENCH=$<TARGET_FILE:axeb-bench>;AXEB_SPOILER=$<TARGET_FILE:bench_spoil>")
endforeach()
