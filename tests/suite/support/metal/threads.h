// What a kernel may ask of `threads.cpp`, which runs it.

typedef unsigned uint;
typedef uint uint3 __attribute__((ext_vector_type(3)));

constexpr uint LANES = 32;

// Becomes a reference to whatever type a kernel's parameter has.
struct Memory {
    char *&start;
    bool is_shared_out;

    template <class T> operator T &() const {
        T *object = (T *)start;
        start += is_shared_out ? (sizeof(T) + 15) / 16 * 16 : 0;
        return *object;
    }
};

// A thread's arguments. Each member has the name of the attribute that asks for it in MSL.
struct Arguments {
    uint3 threadgroup_position_in_grid, thread_position_in_grid;
    uint thread_index_in_threadgroup, thread_index_in_simdgroup;
    uint simdgroup_index_in_threadgroup, threads_per_simdgroup;
    char **buffers, *unused_memory;

    Memory buffer(uint slot) { return {buffers[slot], false}; }
    Memory threadgroup_memory() { return {unused_memory, true}; }
};

namespace metal {
enum class mem_flags { mem_none, mem_device, mem_threadgroup };
void threadgroup_barrier(mem_flags);
uint simd_shuffle(uint value, uint lane);
uint simd_shuffle_xor(uint value, uint mask);
uint simd_sum(uint value);
unsigned long simd_ballot(bool vote);
void count_atomic_load();
}
