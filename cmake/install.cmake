# The install holds no absolute path, so its folder can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

add_library(axeb::axeb ALIAS axeb)

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(axeb_cli PROPERTIES INSTALL_RPATH $ORIGIN/${bin_to_lib})

install(TARGETS axeb EXPORT axeb INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS axeb_cli)
# axeb loads these by their paths. Debian wants a SONAME of every library in that folder.
foreach(module axeb_cuda axeb_superlu axeb_command_mpi)
  if(TARGET ${module})
    target_link_options(${module} PRIVATE LINKER:-soname,lib${module}.so)
    install(TARGETS ${module} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
  endif()
endforeach()
install(FILES include/axeb/axeb.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/axeb)
install(FILES LICENSE README.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)
# A program of this build writes the man page and the completions.
if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  add_subdirectory(cli/manual)
endif()
# A .mod file suits one Fortran compiler only, so the others get the sources.
install(DIRECTORY bindings/fortran DESTINATION ${CMAKE_INSTALL_DATADIR}/axeb
        PATTERN CMakeLists.txt EXCLUDE)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/axeb)
install(EXPORT axeb NAMESPACE axeb:: FILE axebTargets.cmake DESTINATION ${package})
write_basic_package_version_file(axebConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/axebConfig.cmake ${PROJECT_BINARY_DIR}/axebConfigVersion.cmake
        DESTINATION ${package})

file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
# Further arguments are folders of modules within the include folder.
function(axeb_pkg_config name description libraries)
  list(TRANSFORM ARGN PREPEND " -I\${includedir}/" OUTPUT_VARIABLE modules)
  string(CONFIGURE [[
libdir=${pcfiledir}/..
includedir=${libdir}/@lib_to_include@

Name: @name@
Description: @description@
Version: @PROJECT_VERSION@
Libs: -L${libdir} @libraries@
Cflags: -I${includedir}@modules@
]] text @ONLY)
  # In CMake 3.18, file(CONFIGURE) would drop the line ends.
  file(WRITE ${PROJECT_BINARY_DIR}/${name}.pc "${text}")
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()
axeb_pkg_config(axeb "Solves Ax = b on a CPU or a GPU" -laxeb)

add_library(axeb::axeb_pot3d ALIAS axeb_pot3d)
install(TARGETS axeb_pot3d EXPORT axeb INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES include/axeb/axeb_pot3d.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/axeb)
axeb_pkg_config(axeb-pot3d "POT3D's ILU(0) on a CPU or a GPU" -laxeb_pot3d)

if(TARGET axeb_pot3d_static)
  add_library(axeb::axeb_pot3d_static ALIAS axeb_pot3d_static)
  install(TARGETS axeb_pot3d_static EXPORT axeb INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  get_target_property(needs axeb_pot3d_static INTERFACE_LINK_LIBRARIES)
  list(JOIN needs " -l" needs)
  axeb_pkg_config(axeb-pot3d-static "POT3D's ILU(0) in one archive"
                  "-l:libaxeb_pot3d.a -l${needs}")
endif()

if(TARGET axeb_mpi)
  add_library(axeb::axeb_mpi ALIAS axeb_mpi)
  set_target_properties(axeb_mpi axeb_command_mpi PROPERTIES INSTALL_RPATH $ORIGIN)
  install(TARGETS axeb_mpi EXPORT axeb_mpi)
  install(FILES include/axeb/axeb_mpi.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/axeb)
  install(EXPORT axeb_mpi NAMESPACE axeb:: FILE axebMpiTargets.cmake DESTINATION ${package})
  axeb_pkg_config(axeb-mpi "Solves Ax = b on a grid of MPI ranks; compile with mpicc"
                  "-laxeb_mpi -laxeb")

  # A linker drops a library that the program does not call itself, as when it calls only p?gesvx.
  add_library(axeb::axeb_scalapack ALIAS axeb_scalapack)
  target_link_options(axeb_scalapack INTERFACE $<INSTALL_INTERFACE:LINKER:--no-as-needed>)
  install(TARGETS axeb_scalapack EXPORT axeb)
  axeb_pkg_config(axeb-scalapack "ScaLAPACK's LU on CPUs or GPUs; link it before ScaLAPACK"
                  "-Wl,--push-state,--no-as-needed,-laxeb_scalapack,--pop-state")
endif()
