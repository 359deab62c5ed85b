# What a wheel holds besides the Python files: the component "wheel", built by the target axeb_wheel.
add_custom_target(axeb_wheel)
add_dependencies(axeb_wheel axeb_python axeb_launcher axeb_cli)

# A wheel holds no links, so the library's file is named as its soname is.
set_property(TARGET axeb PROPERTY VERSION)

# The libraries look for BLAS and cuBLAS in the wheels that are installed beside this one.
set(packages $ORIGIN/../..)
set_target_properties(axeb PROPERTIES INSTALL_RPATH ${packages}/scipy_openblas32/lib)
if(TARGET axeb_cuda)
  set_target_properties(axeb_cuda PROPERTIES
    INSTALL_RPATH "${packages}/nvidia/cu13/lib;${packages}/nvidia/cublas/lib")
endif()

# These two keep to the wheel's libaxeb even if LD_LIBRARY_PATH names another.
set_target_properties(axeb_python PROPERTIES INSTALL_RPATH $ORIGIN/lib)
set_target_properties(axeb_cli PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
set_property(TARGET axeb_python axeb_cli APPEND PROPERTY LINK_OPTIONS LINKER:--disable-new-dtags)

foreach(library axeb axeb_cuda axeb_superlu)
  if(TARGET ${library})
    install(TARGETS ${library} LIBRARY DESTINATION axeb/lib COMPONENT wheel NAMELINK_SKIP)
  endif()
endforeach()
install(TARGETS axeb_python LIBRARY DESTINATION axeb COMPONENT wheel)
install(TARGETS axeb_cli RUNTIME DESTINATION axeb/bin COMPONENT wheel)
install(TARGETS axeb_launcher RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT wheel)
