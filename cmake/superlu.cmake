# Sets AXEB_HAVE_SUPERLU if SuperLU is wanted and found.
include(CheckCSourceCompiles)
include(CMakePushCheckState)

if(AXEB_SUPERLU)
  find_path(SUPERLU_INCLUDE_DIR slu_ddefs.h PATH_SUFFIXES superlu SuperLU)
  find_library(SUPERLU_LIBRARY libsuperlu.so)
  find_path(AMD_INCLUDE_DIR amd.h PATH_SUFFIXES suitesparse)
  find_library(AMD_LIBRARY libamd.so)
endif()

set(AXEB_HAVE_SUPERLU OFF)
if(AXEB_SUPERLU AND SUPERLU_INCLUDE_DIR AND SUPERLU_LIBRARY)
  cmake_push_check_state()
  set(CMAKE_REQUIRED_INCLUDES ${SUPERLU_INCLUDE_DIR})
  set(CMAKE_REQUIRED_QUIET ON)
  check_c_source_compiles([[
    #include <slu_ddefs.h>
    _Static_assert(SUPERLU_MAJOR_VERSION >= 5 && sizeof(int_t) == 4, "");
    int main(void) { return 0; }]] SUPERLU_SUITS)
  cmake_pop_check_state()
  set(AXEB_HAVE_SUPERLU ${SUPERLU_SUITS})
endif()
if(NOT AXEB_HAVE_SUPERLU)
  message(STATUS "axeb: building without sparse direct solves (AXEB_SUPERLU is off, or there is no "
                 "shared SuperLU 5 or later with 32-bit indices)")
endif()
