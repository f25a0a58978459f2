/* Which instruction sets this compiler can build the loops for. */
#ifndef REEL_RENDER_CPU_KERNELS_SETS_H
#define REEL_RENDER_CPU_KERNELS_SETS_H

#include "render/cpu/kernels.h"

#if !defined(REEL_NO_SIMD) && (defined(__clang__) || (defined(__GNUC__) && __GNUC__ >= 9))
#if defined(__SSE2__) || (defined(__aarch64__) && defined(__ARM_NEON)) || defined(__wasm_simd128__)
#define REEL_KERNELS_128 1
#endif
/* GCC for Windows cannot align the stack for wider vectors. */
#if defined(__SSE2__) && (!defined(_WIN32) || defined(__MINGW32__) && defined(__clang__))
#define REEL_KERNELS_AVX 1
#endif
#endif

extern const reel_kernels reel_kernels_plain, reel_kernels_128, reel_kernels_avx2;

#endif
