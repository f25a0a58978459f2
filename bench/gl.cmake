target_link_libraries(bench-gl PRIVATE reel-headless)
