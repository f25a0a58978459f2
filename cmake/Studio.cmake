# The studio's page, with the web player inside it, goes into the reel program for `reel preview`. So does
# the script that `reel webgal install` adds to a game.

if(NOT REEL_HAS_WEB)
  return()
endif()

file(GLOB_RECURSE studio_inputs CONFIGURE_DEPENDS web/studio/*)
set(studio_page ${PROJECT_BINARY_DIR}/web/studio.html)
add_custom_command(OUTPUT ${studio_page}
  COMMAND ${REEL_NODE} ${PROJECT_SOURCE_DIR}/web/studio/build.mjs
    ${REEL_ESBUILD} ${REEL_WEB_DIST}/reel.standalone.js ${studio_page}
  DEPENDS ${studio_inputs} ${REEL_WEB_DIST}/reel.standalone.js
  COMMENT "Building the studio" VERBATIM)
reel_embed(reel-cli cli_studio_html ${studio_page})
reel_embed(reel-cli cli_webgal_js ${REEL_WEB_DIST}/reel.webgal.js)
# Otherwise both targets could run the player's command at once.
add_dependencies(reel-cli reel-wasm)
target_compile_definitions(reel-cli PRIVATE REEL_HAS_STUDIO)
