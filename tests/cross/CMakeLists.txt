# The tests of a build without the tools, as a cross build is: those that need only the runtime and libc.
set(tests animator/test_fades.c animator/test_parts.c
  cpu/test_drawing.c cpu/test_filters.c cpu/test_renderer.c keyframes/test_keyframes.c
  pose/test_clocks.c pose/test_draw_list.c pose/test_looks.c pose/test_overrides.c pose/test_player.c pose/test_random.c)

add_library(reel-test-support STATIC ../support/support.c ../support/movie_maker.c)
reel_configure_posix(reel-test-support)
target_include_directories(reel-test-support PUBLIC . ..)
target_link_libraries(reel-test-support PUBLIC reel-image)

foreach(test ${tests})
  string(REGEX REPLACE "/test_(.*)\\.c$" "-\\1" name ${test})
  add_executable(test-${name} ../${test})
  reel_configure_posix(test-${name})
  target_link_libraries(test-${name} PRIVATE reel-test-support)
  add_test(NAME ${name} COMMAND test-${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()
