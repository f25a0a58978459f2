# Shared libraries, installation and the CPack packages.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/reel)

# Sets `out` to the functions that the public headers give a library.
function(reel_public_functions out target)
  set(headers_of_reel-image image)
  set(headers_of_reel-gl gl)
  set(headers_of_reel-convert "convert|threads")
  file(GLOB headers ${PROJECT_SOURCE_DIR}/include/reel/*.h)
  if(target STREQUAL "reel")
    list(FILTER headers EXCLUDE REGEX "/(image|gl|convert|threads)\\.h$")
  else()
    list(FILTER headers INCLUDE REGEX "/(${headers_of_${target}})\\.h$")
  endif()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
  foreach(header ${headers})
    file(READ ${header} text)
    string(REGEX MATCHALL "\nREEL_API[^;(]*\\(" declarations "${text}")
    list(TRANSFORM declarations REPLACE ".*[^a-z0-9_]([a-z0-9_]+)\\($" "\\1")
    list(APPEND names ${declarations})
  endforeach()
  set(${out} ${names} PARENT_SCOPE)
endfunction()

# A shared twin of a static library, from the same objects. The add-ons use some of the runtime's private helpers, which
# the shared runtime hides, so each takes its own hidden copy of what it needs; the runtime has no global state.
function(reel_add_shared target export_name)
  set(shared ${target}-shared)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  add_library(${shared} SHARED $<TARGET_OBJECTS:${target}>)
  set_target_properties(${shared} PROPERTIES
    OUTPUT_NAME ${target} EXPORT_NAME ${export_name}-shared LINKER_LANGUAGE C
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
  set(runtime_scope INTERFACE) # Only ELF lets a library link both the shared runtime and pieces of the static one.
  if(WIN32)
    # A list, since __declspec(dllexport) would also mark the static library's functions for export from a game.
    reel_public_functions(names ${target})
    list(JOIN names "\n" names)
    file(CONFIGURE OUTPUT ${target}.def CONTENT "LIBRARY ${target}.dll\nEXPORTS\n${names}\n")
    target_sources(${shared} PRIVATE ${PROJECT_BINARY_DIR}/${target}.def)
    set_target_properties(${shared} PROPERTIES PREFIX "")
    if(MSVC) # The static library is NAME.lib there.
      set_target_properties(${shared} PROPERTIES ARCHIVE_OUTPUT_NAME ${target}-dll)
    endif()
  elseif(APPLE)
    reel_public_functions(names ${target})
    list(JOIN names "\n_" names)
    file(CONFIGURE OUTPUT ${target}.exports CONTENT "_${names}\n")
    target_link_options(${shared} PRIVATE LINKER:-exported_symbols_list,${PROJECT_BINARY_DIR}/${target}.exports)
  else()
    set(runtime_scope PUBLIC)
    target_compile_options(${target} PRIVATE -fno-semantic-interposition)
    set_target_properties(${shared} PROPERTIES INSTALL_RPATH $ORIGIN)
    target_link_options(${shared} PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)
  endif()
  if(NOT target STREQUAL "reel")
    target_link_libraries(${shared} ${runtime_scope} reel-shared)
  endif()
  target_link_libraries(${shared} PRIVATE $<TARGET_PROPERTY:${target},LINK_LIBRARIES>)
endfunction()

# Installs a library with its CMake targets and its pkg-config file.
function(reel_install target export_name description requires_private libs_private)
  if(NOT TARGET ${target})
    return()
  endif()
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${export_name})
  set(targets ${target})
  if(REEL_BUILD_SHARED)
    reel_add_shared(${target} ${export_name})
    list(APPEND targets ${target}-shared)
  endif()
  install(TARGETS ${targets} EXPORT ${export_name} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT ${export_name} NAMESPACE reel:: FILE reel-targets.${export_name}.cmake DESTINATION ${config_folder})

  if(NOT target STREQUAL reel)
    set(requires "reel = ${PROJECT_VERSION}")
  endif()
  file(RELATIVE_PATH to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  string(REPLACE ";" " " requires_private "${requires_private}")
  configure_file(cmake/reel.pc.in ${target}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${target}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

reel_install(reel reel "The runtime: movies, keyframes, the animator and the CPU renderer" "" -lm)
reel_install(reel-image image "Loads a reel bundle with its images" "${REEL_IMAGE_MODULES}" "")
reel_install(reel-gl gl "The OpenGL ES 3 renderer for reel" "" "")
reel_install(reel-convert convert "Converts SWF files to reel bundles" "${REEL_CONVERT_MODULES}" -pthread)

configure_package_config_file(cmake/reel-config.cmake.in reel-config.cmake INSTALL_DESTINATION ${config_folder})
# Like the SONAME, this goes by the major version: a project that asks for an earlier release gets this one.
write_basic_package_version_file(reel-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/reel-config.cmake ${PROJECT_BINARY_DIR}/reel-config-version.cmake
  DESTINATION ${config_folder})
install(DIRECTORY include/reel TYPE INCLUDE)
install(DIRECTORY schema DESTINATION ${CMAKE_INSTALL_DATADIR}/reel)
install(DIRECTORY docs examples TYPE DOC)
install(FILES samples/hero.swf DESTINATION ${CMAKE_INSTALL_DOCDIR}/samples)
install(FILES README.md LICENSE TYPE DOC)

if(TARGET reel-cli)
  install(TARGETS reel-cli)
endif()
if(TARGET reel-cli AND NOT CMAKE_CROSSCOMPILING)
  add_custom_command(OUTPUT reel.1 reel.bash reel.zsh DEPENDS reel-cli
    COMMAND reel-cli manual > reel.1
    COMMAND reel-cli completion bash > reel.bash
    COMMAND reel-cli completion zsh > reel.zsh)
  add_custom_target(reel-manual ALL DEPENDS reel.1 reel.bash reel.zsh)
  install(FILES ${PROJECT_BINARY_DIR}/reel.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${PROJECT_BINARY_DIR}/reel.bash RENAME reel
    DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  # Debian's zsh looks in another folder under /usr. A package's prefix is known only while installing.
  install(CODE "
    set(folder site-functions)
    if(CMAKE_INSTALL_PREFIX MATCHES \"/usr$\" AND EXISTS /etc/debian_version)
      set(folder vendor-completions)
    endif()
    get_filename_component(zsh \"${CMAKE_INSTALL_DATADIR}/zsh\" ABSOLUTE BASE_DIR \"\${CMAKE_INSTALL_PREFIX}\")
    file(INSTALL \"${PROJECT_BINARY_DIR}/reel.zsh\" RENAME _reel DESTINATION \"\${zsh}/\${folder}\")")
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_PACKAGE_CONTACT "The reel authors")
  set(CPACK_PACKAGE_FILE_NAME reel-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  string(TOLOWER ${CPACK_PACKAGE_FILE_NAME} CPACK_PACKAGE_FILE_NAME)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libwebp-dev)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libegl1, libgl1-mesa-dri")
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Turns a SWF into a texture atlas and timelines, and plays them from C.")
  include(CPack)
endif()
