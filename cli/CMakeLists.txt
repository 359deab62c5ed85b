# The command is a client like any other: it sees only the public headers.
file(GLOB sources CONFIGURE_DEPENDS *.c factor/*.c plot/*.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(axeb_command OBJECT ${sources})
target_include_directories(axeb_command PUBLIC .)
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
target_link_libraries(axeb_command PUBLIC axeb m PRIVATE OpenMP::OpenMP_C Threads::Threads)
set_property(SOURCE factor/exact_tile.c PROPERTY COMPILE_OPTIONS -ffp-contract=fast)

add_executable(axeb_cli main.c)
target_link_libraries(axeb_cli PRIVATE axeb_command ${CMAKE_DL_LIBS})
set_target_properties(axeb_cli PROPERTIES OUTPUT_NAME axeb)

# What needs MPI is a module beside libaxeb, so the command starts where MPI is not installed.
if(TARGET axeb_mpi)
  file(GLOB sources CONFIGURE_DEPENDS mpi/*.c)
  add_library(axeb_command_mpi MODULE ${sources})
  target_link_libraries(axeb_command_mpi PRIVATE axeb_command axeb_mpi)
  target_link_options(axeb_command_mpi PRIVATE LINKER:--no-undefined)
endif()
