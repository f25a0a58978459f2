# The extra library that bench-convert links.
find_package(PNG REQUIRED)
target_link_libraries(bench-convert PRIVATE PNG::PNG)
