/* The tensor-core instructions of the 8-bit filters. src/filter/tensor_taps.c describes the
 * layouts. */
#ifndef CVG_CUDA_FILTER_MMA_CUH
#define CVG_CUDA_FILTER_MMA_CUH

#include "core/kernel.cuh"

/* Four blocks of 8 rows by 16 bytes. Lane 8 b + r gives the address of row r of block b. */
static __device__ __forceinline__ uint4 load_matrices(const uint8_t *row)
{
    uint4 blocks;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(blocks.x), "=r"(blocks.y), "=r"(blocks.z), "=r"(blocks.w)
                 : "r"((uint32_t)__cvta_generic_to_shared(row))
                 : "memory");
    return blocks;
}

enum signed_side { NONE_SIGNED, LEFT_SIGNED, RIGHT_SIGNED };

/* An instruction's types are part of its text. */
#define CVG_WITH_TYPES(side, instruction)                                                          \
    if (side == LEFT_SIGNED)                                                                       \
        instruction("s8.u8");                                                                      \
    else if (side == RIGHT_SIGNED)                                                                 \
        instruction("u8.s8");                                                                      \
    else                                                                                           \
        instruction("u8.u8")

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
#define CVG_HALF_MMA_TEXT(types)                                                                   \
    "mma.sync.aligned.m16n8k16.row.col.s32." types ".s32 "                                         \
    "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
#else
#define CVG_HALF_MMA_TEXT(types)                                                                   \
    "mma.sync.aligned.m8n8k16.row.col.s32." types ".s32 {%0, %1}, {%4}, {%6}, {%0, %1};"           \
    "mma.sync.aligned.m8n8k16.row.col.s32." types ".s32 {%2, %3}, {%5}, {%6}, {%2, %3};"
#endif

#define CVG_HALF_MMA(types)                                                                        \
    asm(CVG_HALF_MMA_TEXT(types)                                                                   \
        : "+r"(sums.x), "+r"(sums.y), "+r"(sums.z), "+r"(sums.w)                                   \
        : "r"(upper), "r"(lower), "r"(right))

#define CVG_MMA(types)                                                                             \
    asm("mma.sync.aligned.m16n8k32.row.col.s32." types ".s32 "                                     \
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"                          \
        : "+r"(sums.x), "+r"(sums.y), "+r"(sums.z), "+r"(sums.w)                                   \
        : "r"(left.x), "r"(left.y), "r"(left.z), "r"(left.w), "r"(right0), "r"(right1))

/* Adds a 16x16 by 16x8 product. Lane 4 g + t has columns 2 t and 2 t + 1 of rows g and g + 8. */
template <signed_side SIGNED>
static __device__ __forceinline__ void multiply_add_half(int4 &sums, uint32_t upper, uint32_t lower,
                                                         uint32_t right)
{
    CVG_WITH_TYPES(SIGNED, CVG_HALF_MMA);
}

/* Two of those in one: 16x32 by 32x8. */
template <signed_side SIGNED>
static __device__ __forceinline__ void multiply_add(int4 &sums, uint4 left, uint32_t right0,
                                                    uint32_t right1)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    CVG_WITH_TYPES(SIGNED, CVG_MMA);
#else
    multiply_add_half<SIGNED>(sums, left.x, left.y, right0);
    multiply_add_half<SIGNED>(sums, left.z, left.w, right1);
#endif
}

/* Makes room for the next digit's product. */
static __device__ __forceinline__ int4 next_digit(int4 sums, int addend)
{
    return make_int4(256 * sums.x + addend, 256 * sums.y + addend, 256 * sums.z + addend,
                     256 * sums.w + addend);
}

/* Rounds, saturates and packs into the low two bytes. */
static __device__ __forceinline__ uint32_t pack_bytes(float first, float second)
{
    uint32_t packed;
    asm("{ .reg .s32 a, b; cvt.rni.s32.f32 a, %1; cvt.rni.s32.f32 b, %2;"
        "cvt.pack.sat.u8.s32.b32 %0, b, a, 0; }"
        : "=r"(packed)
        : "f"(first), "f"(second));
    return packed;
}

#endif
