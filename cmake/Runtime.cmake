# The libraries that a game links: reel and reel-image.

reel_sources(REEL_RUNTIME_SOURCES src/base src/movie src/keyframes src/animator src/stage src/render)
list(FILTER REEL_RUNTIME_SOURCES EXCLUDE REGEX "/src/render/gl/")
add_library(reel STATIC ${REEL_RUNTIME_SOURCES})
add_library(reel::reel ALIAS reel)
reel_configure(reel)
if(UNIX)
  target_link_libraries(reel PUBLIC m)
endif()

reel_sources(REEL_IMAGE_SOURCES src/image/portable)
add_library(reel-image STATIC ${REEL_IMAGE_SOURCES})
add_library(reel::image ALIAS reel-image)
reel_configure(reel-image)
target_include_directories(reel-image SYSTEM PRIVATE third_party)
target_link_libraries(reel-image PUBLIC reel)
