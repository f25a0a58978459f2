# What every target of the project shares.

# Sets `out` to the C files anywhere under the given folders.
function(reel_sources out)
  list(TRANSFORM ARGN APPEND "/*.c" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${patterns})
  set(${out} ${files} PARENT_SCOPE)
endfunction()

function(reel_configure target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden)
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    PRIVATE ${PROJECT_SOURCE_DIR}/src)
  if(MSVC)
    target_compile_options(${target} PRIVATE /fp:precise)
  endif()
  if(NOT CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
    return()
  endif()
  # A parent project's -ffast-math is undone. Without contraction every machine computes the same poses.
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wshadow -Wstrict-prototypes -Wvla -ffp-contract=off -fno-fast-math -fno-math-errno
    $<$<BOOL:${REEL_WERROR}>:-Werror>)
  if(REEL_SANITIZE)
    target_compile_options(${target} PRIVATE
      -fsanitize=${REEL_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_link_options(${target} PUBLIC -fsanitize=${REEL_SANITIZE})
  endif()
  if(REEL_BUILD_FUZZ)
    target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
    target_link_options(${target} PUBLIC -fsanitize=fuzzer-no-link)
  endif()
endfunction()

# For targets that may use the operating system, which the runtime may not.
function(reel_configure_posix target)
  reel_configure(${target})
  target_compile_definitions(${target} PRIVATE
    _GNU_SOURCE $<$<PLATFORM_ID:Darwin>:_DARWIN_C_SOURCE> $<$<PLATFORM_ID:Windows>:_USE_MATH_DEFINES>
    GLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_70)
endfunction()
