# The web player: the runtime and reel-gl as WebAssembly, with its scripts. Where the tools for it are installed, the
# target reel-wasm builds REEL_WEB_FILES in REEL_WEB_DIST, and REEL_HAS_WEB is true.

find_program(REEL_NODE NAMES node nodejs)
find_program(REEL_CLANG clang)
find_program(REEL_ESBUILD esbuild)
set(REEL_WEB_DIST ${PROJECT_BINARY_DIR}/web/dist)

if(REEL_NODE AND REEL_CLANG AND REEL_ESBUILD AND NOT REEL_HAS_WEB)
  set(probe ${PROJECT_BINARY_DIR}/web/probe)
  file(WRITE ${probe}.c "#include <stdlib.h>\nint main(void) { return malloc(1) == NULL; }\n")
  set(sysroot "")
  if(DEFINED ENV{WASI_SYSROOT})
    set(sysroot --sysroot=$ENV{WASI_SYSROOT})
  endif()
  execute_process(COMMAND ${REEL_CLANG} --target=wasm32-wasi ${sysroot} ${probe}.c -o ${probe}.wasm
    RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(failed EQUAL 0)
    set(REEL_HAS_WEB ON CACHE INTERNAL "")
  endif()
endif()
if(NOT REEL_HAS_WEB)
  message(STATUS "No web player: it needs Node.js, esbuild, and clang with lld and wasi-libc")
  return()
endif()

file(GLOB_RECURSE web_inputs CONFIGURE_DEPENDS include/*.h src/*.h web/native/* web/scripts/* web/src/*)
list(FILTER web_inputs EXCLUDE REGEX "/src/(cli|convert|generated|image|swf)/")
set(REEL_WEB_FILES reel.wasm reel.js reel.lite.wasm reel.lite.js reel.pixi.js reel.standalone.js reel.webgal.js)
list(TRANSFORM REEL_WEB_FILES PREPEND ${REEL_WEB_DIST}/)
add_custom_command(OUTPUT ${REEL_WEB_FILES}
  COMMAND ${CMAKE_COMMAND} -E env REEL_CLANG=${REEL_CLANG} REEL_ESBUILD=${REEL_ESBUILD}
    ${REEL_NODE} ${PROJECT_SOURCE_DIR}/web/scripts/build.mjs --out ${REEL_WEB_DIST}
  DEPENDS ${web_inputs} ${REEL_RUNTIME_SOURCES} ${REEL_GL_SOURCES}
  COMMENT "Building the web player" VERBATIM)
add_custom_target(reel-wasm ALL DEPENDS ${REEL_WEB_FILES})
