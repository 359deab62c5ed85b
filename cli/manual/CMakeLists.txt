# The man page and the shells' completions: templates, filled from the command's own tables.
add_executable(axeb_manual main.c man.c shells.c)
target_link_libraries(axeb_manual PRIVATE axeb_command)
set_target_properties(axeb_manual PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_custom_target(axeb_pages ALL)

function(axeb_page template installed)
  get_filename_component(name ${installed} NAME)
  get_filename_component(folder ${installed} DIRECTORY)
  add_custom_command(OUTPUT ${template} DEPENDS axeb_manual ${template}.in VERBATIM
                     COMMAND axeb_manual ${CMAKE_CURRENT_SOURCE_DIR}/${template}.in ${template})
  target_sources(axeb_pages PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${template})
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${template} DESTINATION ${folder} RENAME ${name})
endfunction()

axeb_page(axeb.1 ${CMAKE_INSTALL_MANDIR}/man1/axeb.1)
axeb_page(axeb.bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions/axeb)
axeb_page(axeb.zsh ${CMAKE_INSTALL_DATADIR}/zsh/site-functions/_axeb)
axeb_page(axeb.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d/axeb.fish)
