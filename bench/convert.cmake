find_package(PNG REQUIRED)
target_link_libraries(bench-convert PRIVATE PNG::PNG)
