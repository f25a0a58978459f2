add_executable(make-hero hero/hero.c hero/art.c)
reel_configure_posix(make-hero)
target_link_libraries(make-hero PRIVATE reel-test-support)
