# The package is laid out in python/ of the build folder, where it uses the build's own libraries.
find_package(Python3 3.11 COMPONENTS Interpreter Development.Module)
if(NOT Python3_FOUND)
  if(SKBUILD)
    message(FATAL_ERROR "The Python package needs Python's headers (python3-dev).")
  endif()
  message(STATUS "axeb: building without the Python package (no headers of Python 3.11 or later)")
  return()
endif()
find_package(OpenMP REQUIRED COMPONENTS C)

set(folder ${PROJECT_BINARY_DIR}/python/axeb)
file(MAKE_DIRECTORY ${folder})
file(GLOB modules CONFIGURE_DEPENDS axeb/*.py axeb/*.pyi axeb/py.typed)
foreach(module ${modules})
  get_filename_component(name ${module} NAME)
  file(CREATE_LINK ${module} ${folder}/${name} SYMBOLIC COPY_ON_ERROR)
endforeach()

file(GLOB sources CONFIGURE_DEPENDS core/*.c)
add_library(axeb_python MODULE ${sources})
target_compile_definitions(axeb_python PRIVATE Py_LIMITED_API=0x030B0000)
target_include_directories(axeb_python SYSTEM PRIVATE ${Python3_INCLUDE_DIRS})
target_link_libraries(axeb_python PRIVATE axeb OpenMP::OpenMP_C)
set_target_properties(axeb_python PROPERTIES
  PREFIX "" OUTPUT_NAME _core SUFFIX .abi3.so LIBRARY_OUTPUT_DIRECTORY ${folder})

add_executable(axeb_launcher launcher.c)
set_target_properties(axeb_launcher PROPERTIES
  OUTPUT_NAME axeb RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

if(SKBUILD)
  include(wheel.cmake)
endif()
