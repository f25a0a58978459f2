# reel-convert and the reel program.

find_package(PkgConfig REQUIRED)
set(REEL_CONVERT_MODULES glib-2.0 cairo fontconfig freetype2 libdeflate liblzma zlib libjpeg libpng libwebp libwebpmux)
pkg_check_modules(REEL_CONVERT REQUIRED IMPORTED_TARGET ${REEL_CONVERT_MODULES})

if(REEL_IMAGE_WEBP) # Outside the compiler's own folders, as for Windows or with Homebrew, it must be told where.
  target_include_directories(reel-image SYSTEM PRIVATE ${REEL_CONVERT_libwebp_INCLUDEDIR})
  link_directories(${REEL_CONVERT_libwebp_LIBDIR})
endif()

if(WIN32)
  set(system windows)
else()
  set(system posix)
  find_package(Threads REQUIRED)
  set(system_libraries Threads::Threads ${CMAKE_DL_LIBS})
endif()
reel_sources(REEL_CONVERT_SOURCES src/swf src/convert src/image src/platform/${system})
file(GLOB platform_sources CONFIGURE_DEPENDS src/platform/*.c)
list(REMOVE_ITEM REEL_CONVERT_SOURCES ${REEL_IMAGE_SOURCES})
add_library(reel-convert STATIC ${REEL_CONVERT_SOURCES} ${platform_sources})
add_library(reel::convert ALIAS reel-convert)
reel_configure_posix(reel-convert)
target_include_directories(reel-convert SYSTEM PRIVATE third_party)
target_link_libraries(reel-convert PUBLIC reel PkgConfig::REEL_CONVERT ${system_libraries})

reel_sources(cli_sources src/cli)
add_executable(reel-cli ${cli_sources})
set_target_properties(reel-cli PROPERTIES OUTPUT_NAME reel)
reel_configure_posix(reel-cli)
target_link_libraries(reel-cli PRIVATE reel-convert reel-headless)
if(WIN32)
  enable_language(RC)
  target_sources(reel-cli PRIVATE src/platform/windows/reel.rc)
endif()

include(cmake/Embed.cmake)
foreach(sample hero.swf game/background/meadow.webp game/animation/hop.json game/animation/animationTable.json
    game/scene/demo.txt)
  get_filename_component(name ${sample} NAME)
  string(MAKE_C_IDENTIFIER cli_${name} symbol)
  reel_embed(reel-cli ${symbol} ${PROJECT_SOURCE_DIR}/samples/${sample})
endforeach()
