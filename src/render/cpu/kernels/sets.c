/* Finds out which instruction sets this processor can run. */
#include "render/cpu/kernels/sets.h"

#ifdef REEL_KERNELS_AVX
#include <cpuid.h>

static bool kernels_can_run_avx2(void) {
    unsigned a = 0, b = 0, c = 0, d = 0;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !(c & bit_OSXSAVE) || !(c & bit_AVX)) return false;
    /* The operating system must save the wide registers too. */
    unsigned saved = 0;
    __asm__("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    return (saved & 6) == 6 && __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & bit_AVX2);
}
#endif

uint32_t reel_kernels_list(const reel_kernels *sets[REEL_MAX_KERNEL_SETS]) {
    uint32_t count = 0;
    sets[count++] = &reel_kernels_plain;
#ifdef REEL_KERNELS_128
    sets[count++] = &reel_kernels_128;
#endif
#ifdef REEL_KERNELS_AVX
    if (kernels_can_run_avx2()) sets[count++] = &reel_kernels_avx2;
#endif
    return count;
}
