# Each fuzz_NAME.c is a libFuzzer target, fuzz-NAME. run.sh seeds and runs them.
file(GLOB targets CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} fuzz_*.c)
foreach(target ${targets})
  string(REGEX REPLACE "fuzz_(.*)\\.c" "fuzz-\\1" name ${target})
  add_executable(${name} ${target})
  reel_configure_posix(${name})
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  target_link_libraries(${name} PRIVATE reel-test-support)
endforeach()
