/* sum_tile() of slabs.inc in AVX2, for reals with that letter and so many bytes. It needs all
 * sixteen registers, and compilers would spill some. ymm0 to ymm11 hold the tile, column after
 * column. */
#ifndef AXEB_CPU_TILE_AVX2_H
#define AXEB_CPU_TILE_AVX2_H

#include "leaves.h"

_Static_assert(TILE_HEIGHT == 3 && TILE_WIDTH == 4 && TERMS_FOR_A_HINT == 4, "see the assembly");

/* clang-format off */
#define SUM_TILE_IN_AVX2(letter, bytes, tile, slab, b, terms, soon)                                \
    int64_t k = 0, offset = 0;                                                                     \
    __asm__ volatile(                                                                              \
        FOR_THE_TILE("vxorps %%ymm\\r, %%ymm\\r, %%ymm\\r\n")                                      \
        "jmp 2f\n"                                                                                 \
        ".p2align 5\n"                                                                             \
        "1: mov (%[offsets], %[k], 2), %[offset]\n"                                                \
        "prefetcht1 (%[first], %[offset])\n"                                                       \
        "prefetcht1 (%[second], %[offset])\n"                                                      \
        ".irp n, 0, 1, 2, 3\n" TERM(letter, bytes, "\\n") ".endr\n"                                \
        "add $4 * 96, %[x]\n"                                                                      \
        "add $4, %[k]\n"                                                                           \
        "2: cmp %[in_fours], %[k]\n"                                                               \
        "jl 1b\n"                                                                                  \
        "jmp 4f\n"                                                                                 \
        "3:" TERM(letter, bytes, "0")                                                              \
        "add $96, %[x]\n"                                                                          \
        "inc %[k]\n"                                                                               \
        "4: cmp %[all], %[k]\n"                                                                    \
        "jl 3b\n"                                                                                  \
        "mov %[sums], %[x]\n"                                                                      \
        FOR_THE_TILE("vmovups %%ymm\\r, 32 * \\r(%[x])\n")                                         \
        : [x] "+&r"(slab), [k] "+&r"(k), [offset] "+&r"(offset)                                    \
        : [b0] "r"((b)[0]), [b1] "r"((b)[1]), [b2] "r"((b)[2]), [b3] "r"((b)[3]),                  \
          [first] "r"((soon).first), [second] "r"((soon).second), [offsets] "r"((soon).offsets),   \
          [in_fours] "rm"((terms) / 4 * 4), [all] "rm"(terms), [sums] "rm"(tile)                   \
        : "cc", "memory", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8",  \
          "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15")

#define FOR_THE_TILE(line) ".irp r, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11\n" line ".endr\n"

/* Term k + n. */
#define TERM(letter, bytes, n)                                                                     \
    "vmovups 96 * " n "(%[x]), %%ymm12\n"                                                          \
    "vmovups 96 * " n " + 32(%[x]), %%ymm13\n"                                                     \
    "vmovups 96 * " n " + 64(%[x]), %%ymm14\n"                                                     \
    COLUMN(letter, bytes " * " n "(%[b0], %[k], " bytes ")", "0", "1", "2")                        \
    COLUMN(letter, bytes " * " n "(%[b1], %[k], " bytes ")", "3", "4", "5")                        \
    COLUMN(letter, bytes " * " n "(%[b2], %[k], " bytes ")", "6", "7", "8")                        \
    COLUMN(letter, bytes " * " n "(%[b3], %[k], " bytes ")", "9", "10", "11")

#define COLUMN(letter, factor, top, middle, bottom)                                                \
    "vbroadcasts" letter " " factor ", %%ymm15\n"                                                  \
    "vfmadd231p" letter " %%ymm12, %%ymm15, %%ymm" top "\n"                                        \
    "vfmadd231p" letter " %%ymm13, %%ymm15, %%ymm" middle "\n"                                     \
    "vfmadd231p" letter " %%ymm14, %%ymm15, %%ymm" bottom "\n"
/* clang-format on */

#endif
