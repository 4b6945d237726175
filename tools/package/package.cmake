# `cmake --install`, and the Debian package.
include(CMakePackageConfigHelpers)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/sqlrewrite)
install(TARGETS sqlrewrite EXPORT sqlrewrite)
install(EXPORT sqlrewrite NAMESPACE sqlrewrite:: FILE sqlrewrite-targets.cmake DESTINATION ${config_folder})
write_basic_package_version_file(sqlrewrite-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/sqlrewrite-config.cmake ${PROJECT_BINARY_DIR}/sqlrewrite-config-version.cmake
        DESTINATION ${config_folder})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/sql-rewrite RENAME copyright)

if(NOT SQLREWRITE_BUILD_TOOL)
  return()
endif()

install(TARGETS sql-rewrite)
install(PROGRAMS tools/get-duckdb TYPE BIN RENAME sql-rewrite-get-duckdb)
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/sql-rewrite OPTIONAL)

# Installs what the tool prints for these arguments.
function(sqlrewrite_install_output arguments folder name)
  install(CODE "execute_process(COMMAND \"$<TARGET_FILE:sql-rewrite>\" ${arguments}
                OUTPUT_FILE \"${PROJECT_BINARY_DIR}/${name}.out\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${PROJECT_BINARY_DIR}/${name}.out DESTINATION ${folder} RENAME ${name})
endfunction()
sqlrewrite_install_output(manual ${CMAKE_INSTALL_MANDIR}/man1 sql-rewrite.1)
sqlrewrite_install_output("completions bash" ${CMAKE_INSTALL_DATADIR}/bash-completion/completions sql-rewrite)
sqlrewrite_install_output("completions fish" ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d sql-rewrite.fish)
sqlrewrite_install_output("completions zsh" ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions _sql-rewrite)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME sql-rewrite)
set(CPACK_PACKAGE_CONTACT "The sql-rewrite project" CACHE STRING "The package's Maintainer field")
set(CPACK_PACKAGE_DESCRIPTION "Generates and runs SCD Type 2 loads, and checks schema changes for lost data.
Holds the sql-rewrite command and the sqlrewrite C++ library.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libsqlite3-0, libpq5")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "git, npm, unixodbc, libboost1.81-dev, libfmt-dev, libyaml-cpp-dev")
include(CPack)
