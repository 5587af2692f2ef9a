// Runs one workgroup of a kernel, with a fibre for each thread. A subgroup runs until it meets a
// barrier before the next one starts, which is as far apart as a GPU may let them drift.

#include <setjmp.h>
#include <string.h>
#include <ucontext.h>
#include <xmmintrin.h>

#include <algorithm>
#include <memory>
#include <numeric>

#include "threads.h"

// These two are declared in `mod.rs` too.
struct Workgroup {
    void (*kernel)(Arguments);
    char **buffers;
    uint id[3];
    uint threads;
    bool last_subgroup_first;
};

struct Cost {
    unsigned long barriers, atomic_loads;
};

namespace {

enum class State { New, AtExchange, AtBarrier, Done };

struct Fibre {
    jmp_buf start, pause;
    State state;
    uint offered;
    // The odd size spreads the tops of the stacks over the cache.
    char stack[(128 << 10) + 64];
};

struct Core {
    jmp_buf scheduler;
    const Workgroup *group;
    Cost *cost;
    uint thread, fibres_made = 0;
    uint exchanged[LANES];
    alignas(16) char memory[32 << 10];
    Fibre fibres[1024];
};

thread_local Core *core;

void wait_as(State state) {
    Fibre &fibre = core->fibres[core->thread];
    fibre.state = state;
    if (!_setjmp(fibre.pause)) {
        _longjmp(core->scheduler, 1);
    }
}

void fibre_main() {
    if (!_setjmp(core->fibres[core->thread].start)) {
        _longjmp(core->scheduler, 1);
    }
    const Workgroup &group = *core->group;
    uint thread = core->thread;
    uint3 id = {group.id[0], group.id[1], group.id[2]};
    uint3 position = {id.x * group.threads + thread, id.y, id.z};
    group.kernel({id, position, thread, thread % LANES, thread / LANES, LANES, group.buffers, core->memory});
    wait_as(State::Done);
}

// Only this takes a context, since switching to one is a system call and a jump is not.
void make_fibre(uint thread) {
    ucontext_t context;
    getcontext(&context);
    context.uc_stack = {.ss_sp = core->fibres[thread].stack, .ss_size = sizeof(Fibre::stack)};
    makecontext(&context, fibre_main, 0);
    core->thread = thread;
    if (!_setjmp(core->scheduler)) {
        setcontext(&context);
    }
}

void resume(uint thread) {
    Fibre &fibre = core->fibres[core->thread = thread];
    if (!_setjmp(core->scheduler)) {
        _longjmp(fibre.state == State::New ? fibre.start : fibre.pause, 1);
    }
}

// Whether the threads from `first` to `end` are all in `state`.
bool all_are(State state, uint first, uint end) {
    return std::all_of(core->fibres + first, core->fibres + end, [=](Fibre &fibre) { return fibre.state == state; });
}

void run_subgroup(uint first) {
    uint end = std::min(first + LANES, core->group->threads);
    do {
        for (uint thread = first; thread < first + LANES; thread++) {
            core->exchanged[thread - first] = thread < end ? core->fibres[thread].offered : 0;
        }
        for (uint thread = first; thread < end; thread++) {
            resume(thread);
        }
    } while (all_are(State::AtExchange, first, end));
}

const char *run_to_the_end() {
    uint threads = core->group->threads, subgroups = (threads + LANES - 1) / LANES;
    for (uint barriers = 0; barriers < 100'000; barriers++, core->cost->barriers++) {
        for (uint k = 0; k < subgroups; k++) {
            run_subgroup(LANES * (core->group->last_subgroup_first ? subgroups - 1 - k : k));
        }
        if (all_are(State::Done, 0, threads)) {
            return nullptr;
        }
        if (!all_are(State::AtBarrier, 0, threads)) {
            return "only some of its threads reach a barrier or a subgroup operation";
        }
    }
    return "it does not end";
}

// What each lane of the subgroup offers.
const uint *exchange(uint value) {
    core->fibres[core->thread].offered = value;
    wait_as(State::AtExchange);
    return core->exchanged;
}

}

// Adds to `cost`, and returns what went wrong, if anything.
extern "C" const char *run_workgroup(const Workgroup *group, Cost *cost) {
    thread_local std::unique_ptr<Core> own(new Core);
    core = own.get();
    core->group = group;
    core->cost = cost;
    while (core->fibres_made < group->threads) {
        make_fibre(core->fibres_made++);
    }
    for (uint thread = 0; thread < group->threads; thread++) {
        core->fibres[thread].state = State::New;
    }
    memset(core->memory, 0xa5, sizeof core->memory);

    constexpr uint FLUSH_SUBNORMALS = 0x8040;
    uint float_mode = _mm_getcsr();
    _mm_setcsr(float_mode | FLUSH_SUBNORMALS);
    const char *fault = run_to_the_end();
    _mm_setcsr(float_mode);
    return fault;
}

void metal::threadgroup_barrier(mem_flags) { wait_as(State::AtBarrier); }
void metal::count_atomic_load() { core->cost->atomic_loads += core->thread == 0; }

uint metal::simd_shuffle(uint value, uint lane) { return exchange(value)[lane % LANES]; }
uint metal::simd_shuffle_xor(uint value, uint mask) { return simd_shuffle(value, core->thread ^ mask); }

uint metal::simd_sum(uint value) {
    const uint *values = exchange(value);
    return std::accumulate(values, values + LANES, 0u);
}

unsigned long metal::simd_ballot(bool vote) { return simd_sum(uint(vote) << core->thread % LANES); }
