add_library(reel-gl-rig STATIC ${CMAKE_CURRENT_LIST_DIR}/rig.c)
reel_configure_posix(reel-gl-rig)
target_link_libraries(reel-gl-rig PUBLIC reel-headless reel-test-support PkgConfig::REEL_TEST)
foreach(name corpus crowds host pictures)
  target_link_libraries(test-gl-${name} PRIVATE reel-gl-rig)
endforeach()

# Most of these tests' time is llvmpipe optimising shaders that draw a few small pictures.
set_property(TEST gl-corpus gl-crowds gl-host gl-pictures gl-render APPEND PROPERTY ENVIRONMENT GALLIVM_PERF=nopt)
