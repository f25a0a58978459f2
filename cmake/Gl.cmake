# reel-gl needs nothing installed: the host hands it GL's functions.

file(GLOB REEL_GL_SOURCES CONFIGURE_DEPENDS src/render/gl/*.c)
add_library(reel-gl STATIC ${REEL_GL_SOURCES})
add_library(reel::gl ALIAS reel-gl)
reel_configure(reel-gl)
target_link_libraries(reel-gl PUBLIC reel)

if(REEL_BUILD_TOOLS)
  # A context without a window, for the reel program and the tests. Not installed.
  add_library(reel-headless STATIC src/render/gl/headless/headless.c)
  reel_configure_posix(reel-headless)
  target_link_libraries(reel-headless PUBLIC reel-gl reel-convert)
endif()
