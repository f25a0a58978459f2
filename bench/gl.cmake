# bench-gl needs a GL context without a window.
target_link_libraries(bench-gl PRIVATE reel-headless)
