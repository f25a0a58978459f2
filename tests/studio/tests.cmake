reel_add_browser_tests(studio ${CMAKE_CURRENT_LIST_DIR})
