/* A thread's run of adjacent values, moved in the widest units that their address allows. */
#ifndef CVG_CUDA_IMAGE_VALUES_CUH
#define CVG_CUDA_IMAGE_VALUES_CUH

#include <string.h>

#include <type_traits>

#include "core/kernel.cuh"

template <typename Value, int COUNT>
struct value_run {
    enum { BYTES = COUNT * sizeof(Value), PER_WORD = 4 / sizeof(Value) };
    using Unit = std::conditional_t<BYTES % 16 == 0, uint4,
                                    std::conditional_t<BYTES % 8 == 0, uint2, uint32_t>>;
    static_assert(BYTES % 4 == 0);
    uint32_t words[BYTES / 4] = {};

    __device__ __forceinline__ Value operator[](int index) const
    {
        if constexpr (std::is_same_v<Value, float>)
            return __uint_as_float(words[index]);
        else
            return (Value)(words[index / PER_WORD] >> index % PER_WORD * 8 * sizeof(Value));
    }

    __device__ __forceinline__ void set(int index, Value value)
    {
        uint32_t &word = words[index / PER_WORD];
        const int at = index % PER_WORD;
        if constexpr (std::is_same_v<Value, float>)
            word = __float_as_uint(value);
        else if constexpr (sizeof(Value) == 2)
            word = __byte_perm(word, value, at ? 0x5410 : 0x3254);
        else
            word = __byte_perm(word, value, 0x3210 + ((4 - at) << 4 * at));
    }

    /* Only the first `valid` exist. */
    __device__ __forceinline__ void read(const void *from, int valid)
    {
        if (valid >= COUNT && (uintptr_t)from % sizeof(Unit) == 0) {
#pragma unroll
            for (int i = 0; i < BYTES / (int)sizeof(Unit); i++) {
                const Unit unit = __ldg((const Unit *)from + i);
                memcpy((char *)words + i * sizeof(Unit), &unit, sizeof unit);
            }
            return;
        }
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            if (i < valid)
                set(i, __ldg((const Value *)from + i));
    }

    __device__ __forceinline__ void write(void *to, int valid) const
    {
        if (valid >= COUNT && (uintptr_t)to % sizeof(Unit) == 0) {
#pragma unroll
            for (int i = 0; i < BYTES / (int)sizeof(Unit); i++) {
                Unit unit;
                memcpy(&unit, (const char *)words + i * sizeof(Unit), sizeof unit);
                ((Unit *)to)[i] = unit;
            }
            return;
        }
#pragma unroll
        for (int i = 0; i < COUNT; i++)
            if (i < valid)
                ((Value *)to)[i] = (*this)[i];
    }
};

#endif
