find_library(SCALAPACK_LIBRARY NAMES scalapack-openmpi scalapack)
set(SCALAPACK_TESTERS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/scalapack/openmpi-tests
    CACHE PATH "The folder of ScaLAPACK's testers and their input")

set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(mpirun sh ${here}/../mpirun.sh)
set(library $<TARGET_FILE:axeb_scalapack>)

function(scalapack_test name label)
  add_test(NAME scalapack_${name} COMMAND ${ARGN})
  set_tests_properties(scalapack_${name} PROPERTIES
    LABELS ${label} SKIP_RETURN_CODE 77 TIMEOUT 180 PROCESSORS 2)
endfunction()

# A sanitizer's runtime can be neither preloaded this way nor short of address space.
if(AXEB_SANITIZE OR NOT SCALAPACK_LIBRARY)
  scalapack_test(all cpu sh -c "echo 'Skipped: this needs ScaLAPACK and no sanitizer.' && exit 77")
  return()
endif()

scalapack_test(library cpu sh ${here}/check_library.sh ${library})

foreach(tester xslu xdlu xclu xzlu xdinv xsqr xdqr xcqr xzqr xdls
               PBLAS/spb1tst PBLAS/dpb1tst PBLAS/cpb1tst PBLAS/zpb1tst)
  get_filename_component(name ${tester} NAME)
  scalapack_test(${name} cpu sh ${here}/run_tester.sh ${library} ${SCALAPACK_TESTERS}/${tester}
                 ${name}.out ${name}.log)
endforeach()
scalapack_test(checker cpu sh ${here}/check_checker.sh ${library} ${SCALAPACK_TESTERS}/PBLAS/dpb1tst)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(scalapack_cases OBJECT ${sources} ../suite/intercept.c)
target_include_directories(scalapack_cases PUBLIC ../suite)
target_include_directories(scalapack_cases SYSTEM PUBLIC ${CMOCKA_INCLUDE_DIR})
target_link_libraries(scalapack_cases PUBLIC axeb_headers MPI::MPI_C ${CMAKE_DL_LIBS} m)

# The libraries that are named come before ScaLAPACK.
function(scalapack_program name gpu_source)
  add_executable(${name} ${gpu_source})
  target_link_libraries(${name} PRIVATE ${ARGN} ${SCALAPACK_LIBRARY} scalapack_cases)
endfunction()

if(AXEB_HAVE_CUDA)
  scalapack_program(test_scalapack ../suite/gpu_cuda.c axeb_scalapack CUDA::cudart_static
                    ${CMOCKA_LIBRARY})
  add_dependencies(test_scalapack axeb_cuda)
else()
  scalapack_program(test_scalapack ../suite/gpu_none.c axeb_scalapack)
endif()
scalapack_program(test_scalapack_unlinked ../suite/gpu_none.c)

# axeb_checked comes first, so it answers the calls that are meant for libaxeb.
scalapack_program(test_scalapack_checking ../checking/gpu_checking.c
                  -Wl,--no-as-needed axeb_checked checking axeb_scalapack)
target_include_directories(test_scalapack_checking PRIVATE ../checking)

set(program $<TARGET_FILE:test_scalapack>)
scalapack_test(linked cpu ${mpirun} 6 ${program} cpu)
scalapack_test(preloaded cpu ${mpirun} 4 -x LD_PRELOAD=${library}
               $<TARGET_FILE:test_scalapack_unlinked> cpu)
add_library(scalapack_plugin MODULE clients/plugin.c)
target_link_libraries(scalapack_plugin PRIVATE ${SCALAPACK_LIBRARY})
scalapack_test(from_python cpu ${mpirun} 1 -x LD_PRELOAD=${library} -x AXEB_VERBOSE=1 python3 -c
               "print('x =', __import__('ctypes').CDLL('$<TARGET_FILE:scalapack_plugin>').solve())")
set_tests_properties(scalapack_from_python PROPERTIES
  PASS_REGULAR_EXPRESSION "axeb: pdgesv.*x = 3;x = 3.*axeb: pdgesv")
scalapack_test(missing_gpu cpu ${mpirun} 4 ${program} missing-gpu)
foreach(mode gpu gpu-arrays)
  string(REPLACE - _ name ${mode})
  scalapack_test(${name} cuda ${mpirun} 4 ${program} ${mode})
  scalapack_test(${name}_checking cpu ${mpirun} 4 $<TARGET_FILE:test_scalapack_checking> ${mode}
                 all)
endforeach()
