reel_add_shared_check(bundle-conformance conformance/check_bundle.py)
reel_add_shared_check(bundle-libraries conformance/check_libraries.py)

# The test stands between the writer and these system calls, to stop it at each.
foreach(call write mkdirat unlinkat linkat renameat renameat2)
  target_link_options(test-bundle-publish PRIVATE LINKER:--wrap=${call})
endforeach()

foreach(call malloc calloc realloc)
  target_link_options(test-bundle-no_memory PRIVATE LINKER:--wrap=${call})
endforeach()

add_executable(make-sampler EXCLUDE_FROM_ALL ${CMAKE_CURRENT_LIST_DIR}/make_sampler.c)
reel_configure_posix(make-sampler)
target_link_libraries(make-sampler PRIVATE reel-test-support)

find_program(REEL_NODE node)
if(REEL_NODE)
  reel_add_test(bundle-tools ${REEL_NODE} ${CMAKE_CURRENT_LIST_DIR}/tools.test.mjs)
else()
  reel_add_test(bundle-tools sh -c "echo 'skipped: there is no node' && exit 77")
endif()
set_tests_properties(bundle-tools PROPERTIES LABELS toolchain)
