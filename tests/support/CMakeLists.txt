# Helpers shared by the tests, the benchmarks and the fuzzers.
reel_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
add_library(reel-test-support STATIC ${sources})
reel_configure_posix(reel-test-support)
target_include_directories(reel-test-support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(reel-test-support PUBLIC reel-image $<TARGET_NAME_IF_EXISTS:reel-convert>)
