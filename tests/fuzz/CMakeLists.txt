# libFuzzer comes with clang, which may not be this build's compiler. So clang compiles only the
# parsers again, and the rest of the program is taken as it was built.
find_program(AXEB_CLANG clang)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
if(AXEB_CLANG)
  execute_process(COMMAND ${AXEB_CLANG} -print-libgcc-file-name -rtlib=compiler-rt
                  OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
  string(REPLACE builtins fuzzer runtime "${runtime}")
endif()
if(NOT AXEB_CLANG OR NOT EXISTS "${runtime}")
  message(STATUS "No clang with libFuzzer, so no fuzzing")
  return()
endif()

# Never built. It gives clang and the linter the folders of the headers.
file(GLOB harness CONFIGURE_DEPENDS *.c)
add_library(fuzz_harness OBJECT EXCLUDE_FROM_ALL ${harness})
target_link_libraries(fuzz_harness PRIVATE axeb_io axeb_api)

set(layers axeb_command axeb_api axeb_dense axeb_sparse axeb_direct axeb_arrange axeb_cpu axeb_base)
list(TRANSFORM layers REPLACE ".+" "$<TARGET_OBJECTS:\\0>")
add_library(fuzz_rest STATIC EXCLUDE_FROM_ALL ${layers})
set_target_properties(fuzz_rest PROPERTIES LINKER_LANGUAGE C)

set(root ${PROJECT_SOURCE_DIR})
file(GLOB_RECURSE parsers CONFIGURE_DEPENDS ${root}/src/io/*.c)
list(APPEND parsers ${root}/src/base/options.c ${root}/cli/arguments.c ${root}/cli/options.c
                    ${root}/cli/text.c)
file(GLOB_RECURSE headers ${root}/include/*.h ${root}/src/*.h ${root}/cli/*.h *.h)
set(folders "-I$<JOIN:$<TARGET_PROPERTY:fuzz_harness,INCLUDE_DIRECTORIES>,;-I>")

foreach(source ${parsers} ${harness})
  file(RELATIVE_PATH object ${root} ${source})
  string(REPLACE / _ object ${object}.o)
  # The fuzzer is guided by the parsers alone, and learns nothing from the comparisons of a sort.
  set(flags ${sanitizers})
  if(source IN_LIST harness)
    list(APPEND flags -fno-sanitize=fuzzer)
  elseif(source MATCHES "/(annex|census|entry_list|merge|scatter|tidy)\\.c$")
    list(APPEND flags -fno-sanitize-coverage=trace-cmp)
  endif()
  add_custom_command(OUTPUT ${object} DEPENDS ${source} ${headers}
                     COMMAND ${CMAKE_C_COMPILER_LAUNCHER} ${AXEB_CLANG} -std=c11 -D_GNU_SOURCE -O1
                             -gline-tables-only ${flags} "${folders}" -c ${source} -o ${object}
                     COMMAND_EXPAND_LISTS VERBATIM)
  list(APPEND objects ${object})
endforeach()

add_custom_command(OUTPUT fuzzer DEPENDS ${objects} fuzz_rest
                   COMMAND ${AXEB_CLANG} ${sanitizers} ${objects} $<TARGET_FILE:fuzz_rest>
                           ${OpenMP_C_LIBRARIES} ${ZLIB_LIBRARIES} -o fuzzer)
add_custom_target(fuzz_targets DEPENDS fuzzer)
