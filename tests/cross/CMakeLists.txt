# The tests of a cross build, or one without the tools: those that need only the runtime and libc.
set(tests animator/test_fades.c animator/test_parts.c
  cpu/test_drawing.c cpu/test_filters.c cpu/test_renderer.c keyframes/test_keyframes.c
  pose/test_blends.c pose/test_clocks.c pose/test_draw_list.c pose/test_looks.c pose/test_overrides.c pose/test_player.c pose/test_random.c)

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

if(WIN32 AND REEL_BUILD_TOOLS AND CMAKE_CROSSCOMPILING)
  add_executable(helper ../windows/helper.c)
  reel_configure(helper)
  add_test(NAME windows-package COMMAND /usr/bin/python3 ${PROJECT_SOURCE_DIR}/tests/windows/under_wine.py)
  set_tests_properties(windows-package PROPERTIES COST 100)
endif()
