# Each PART/test_NAME.c is a cmocka program, and each PART/test_NAME.py a unittest script that runs the reel program.
# A PART/tests.cmake adds whatever else that part needs. Exit status 77 means skipped.

find_package(PkgConfig REQUIRED)
pkg_check_modules(REEL_TEST REQUIRED IMPORTED_TARGET cmocka jansson)
# The system's Python is the one that sees the distribution's numpy and PIL.
find_program(REEL_PYTHON python3 HINTS /usr/bin REQUIRED)
get_filename_component(default_shared ${PROJECT_SOURCE_DIR}/../shared ABSOLUTE)
set(REEL_SHARED ${default_shared} CACHE PATH "Third-party test data; tests that need it are skipped without it")

function(reel_add_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set(environment REEL=$<TARGET_FILE:reel-cli> REEL_SHARED=${REEL_SHARED} REEL_SOURCE=${PROJECT_SOURCE_DIR}
    REEL_BUILD=${PROJECT_BINARY_DIR} PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/support PYTHONDONTWRITEBYTECODE=1)
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 ENVIRONMENT "${environment}")
endfunction()

# Runs one of the checks in the shared folder, given by its path there, on the reel program.
function(reel_add_shared_check name script)
  reel_add_test(${name} sh ${PROJECT_SOURCE_DIR}/tests/support/shared_check.sh ${REEL_PYTHON} ${script} ${ARGN})
endfunction()

# Adds each FOLDER/NAME.test.mjs, which needs the web player, as PART-NAME.
function(reel_add_browser_tests part folder)
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*.test.mjs)
  foreach(file ${files})
    string(REGEX REPLACE "(.*)\\.test\\.mjs" "${part}-\\1" name ${file})
    if(REEL_HAS_WEB)
      reel_add_test(${name} ${REEL_NODE} ${folder}/${file})
    else()
      reel_add_test(${name} sh -c "echo 'skipped: the web player was not built' && exit 77")
    endif()
    set_tests_properties(${name} PROPERTIES LABELS toolchain)
  endforeach()
endfunction()

# What ThreadSanitizer runs: the tests with "threads" in their name, and those of `reel render`.
add_custom_target(thread-tests DEPENDS reel-cli)

file(GLOB tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c */test_*.py)
foreach(test ${tests})
  string(REGEX REPLACE "/test_(.*)\\.(c|py)$" "-\\1" name ${test})
  if(test MATCHES "\\.py$")
    reel_add_test(${name} ${REEL_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/${test})
  else()
    add_executable(test-${name} ${test})
    reel_configure_posix(test-${name})
    target_link_libraries(test-${name} PRIVATE reel-test-support PkgConfig::REEL_TEST)
    reel_add_test(${name} test-${name})
    if(name MATCHES threads)
      add_dependencies(thread-tests test-${name})
    endif()
  endif()
endforeach()

file(GLOB extras CONFIGURE_DEPENDS */tests.cmake)
foreach(extra ${extras})
  include(${extra})
endforeach()
