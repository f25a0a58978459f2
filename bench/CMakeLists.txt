# Each bench_NAME.c is a program, bench-NAME, that prints rows of the table. A NAME.cmake adds what else it needs.
reel_sources(support_sources ${CMAKE_CURRENT_SOURCE_DIR}/support)
add_library(reel-bench-support STATIC ${support_sources})
reel_configure_posix(reel-bench-support)
target_include_directories(reel-bench-support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/support)
target_link_libraries(reel-bench-support PUBLIC reel-test-support)

file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} bench_*.c)
foreach(program ${programs})
  string(REGEX REPLACE "bench_(.*)\\.c" "bench-\\1" name ${program})
  add_executable(${name} ${program})
  reel_configure_posix(${name})
  target_link_libraries(${name} PRIVATE reel-bench-support)
endforeach()

file(GLOB extras CONFIGURE_DEPENDS *.cmake)
foreach(extra ${extras})
  include(${extra})
endforeach()
