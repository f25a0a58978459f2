# The Godot extension. The target `godot` fills BUILD/godot/addons/reel, which is the folder to copy into a project.

set(addon ${PROJECT_BINARY_DIR}/godot/addons/reel)
string(TOLOWER "${CMAKE_SYSTEM_NAME}.${CMAKE_SYSTEM_PROCESSOR}" platform)
string(REPLACE aarch64 arm64 platform ${platform})
string(REPLACE amd64 x86_64 platform ${platform})

# It has its own build of reel-image, without WebP, so that it needs no library but libc.
reel_sources(sources src)
add_library(reel-godot MODULE EXCLUDE_FROM_ALL ${sources} ${REEL_IMAGE_SOURCES})
reel_configure(reel-godot)
target_compile_definitions(reel-godot PRIVATE REEL_API=)
target_include_directories(reel-godot BEFORE PRIVATE src)
target_include_directories(reel-godot SYSTEM PRIVATE ../third_party)
# Rows of the class tables leave out the fields that they have no use for.
set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS -Wno-missing-field-initializers)
set_target_properties(reel-godot PROPERTIES
  PREFIX lib OUTPUT_NAME reel.${platform} LIBRARY_OUTPUT_DIRECTORY ${addon}/bin)
set_target_properties(reel PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(reel-godot PRIVATE reel)
target_link_options(reel-godot PRIVATE
  $<$<PLATFORM_ID:Linux>:-Wl,--exclude-libs,ALL,--no-undefined> $<$<BOOL:${MINGW}>:-static>)

add_custom_target(godot
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/addon ${addon}
  COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/LICENSE ${addon}
  DEPENDS reel-godot)

add_custom_target(godot-demo
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/demo ${PROJECT_BINARY_DIR}/godot/demo
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${addon} ${PROJECT_BINARY_DIR}/godot/demo/addons/reel
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${PROJECT_SOURCE_DIR}/samples/hero.swf ${PROJECT_BINARY_DIR}/godot/demo)
add_dependencies(godot-demo godot)
