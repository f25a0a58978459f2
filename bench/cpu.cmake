# The extra library that bench-cpu links.
find_package(PkgConfig REQUIRED)
pkg_check_modules(REEL_PIXMAN REQUIRED IMPORTED_TARGET pixman-1)
target_link_libraries(bench-cpu PRIVATE PkgConfig::REEL_PIXMAN)
