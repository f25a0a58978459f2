reel_add_browser_tests(web ${CMAKE_CURRENT_LIST_DIR})
