// Times NVIDIA CUB 3.5 or 3.6 on the cases of `gpu_time`, with the same inputs.
//
//   nvcc -O3 -std=c++17 -arch=native -I CCCL_HEADERS cub.cu -o cub && ./cub [SIZE]...
//
// A size up to 31 is a power of two.
#include <cub/cub.cuh>
#include <cub/device/device_batched_topk.cuh>
#include <cub/device/device_find.cuh>
#include <cub/device/device_segmented_scan.cuh>
#include <cub/device/device_topk.cuh>

#include <cuda/iterator>
#include <cuda_fp16.h>

#include "rig.cuh"

using namespace cub;

// Inputs are `a` and `c`, and outputs `b` and `d`. Each has room for four words an item.
u32 *a, *b, *c, *d, *count;
int *offsets, n;

#define CASE(name, ...) report(name, n, true, [&](void* t, size_t& s) { return __VA_ARGS__; })
// For a call that waits for the GPU, and so cannot be in a graph.
#define WAITING_CASE(name, ...) report(name, n, false, [&](void* t, size_t& s) { return __VA_ARGS__; })

__device__ u32 mix(u32 seed) {
  u32 h = seed + 1;
  h = (h ^ (h >> 16)) * 0x7feb352du;
  h = (h ^ (h >> 15)) * 0x846ca68bu;
  return h ^ (h >> 16);
}

// Random words, equal within runs, and-ed with `mask`.
struct Random {
  u32 run = 1, mask = ~0u;
  __device__ u32 operator()(u32 i) const { return mix(i / run) & mask; }
};
struct Floats {
  __device__ u32 operator()(u32 i) const { return __float_as_uint((mix(i) >> 8) / 16777216.f); }
};
struct Indices {
  __device__ u32 operator()(u32 i) const { return i; }
};
struct Halves {
  __device__ u32 operator()(u32 i) const {
    auto half = [](u32 k) { return u32(__half_as_ushort(__float2half(__uint_as_float(Floats{}(k))))); };
    return half(2 * i) | half(2 * i + 1) << 16;
  }
};
// The cloud of `benches/cases/data.rs`: its distances from a camera, or its Morton codes less `dropped` bits.
struct Cloud {
  bool depths;
  u32 dropped = 0;
  static __device__ float unit(u32 seed) { return (mix(seed) >> 8) / 16777216.f; }
  __device__ u32 operator()(u32 i) const {
    u32 sphere = mix(~(i / 256)) % 64, code = 0;
    float point[3], radius = 0.02f + 0.18f * unit(~sphere) * unit(~sphere);
    for (u32 k : {0, 1, 2}) point[k] = unit(3 * (0x40000000u + i / 256) + k) - 0.5f + 0.2f * (unit(3 * i + k) - 0.5f);
    float length = normf(3, point);
    for (u32 k : {0, 1, 2}) {
      point[k] = 0.2f + 0.6f * unit(3 * (0x50000000u + sphere) + k) + radius * point[k] / length;
      for (u32 bit = 0; bit < 10; bit++) code |= (u32(point[k] * 1023) >> bit & 1) << (3 * bit + k);
    }
    return depths ? __float_as_uint(norm3df(point[0] - 0.4f, point[1] - 0.7f, point[2] + 1.5f)) : code >> dropped;
  }
};
struct NearlySorted {
  u32 items;
  __device__ u32 operator()(u32 i) const { return (i + mix(i) % 64) * (~0u / (items + 64)); }
};
struct FewKeys {
  __device__ u32 operator()(u32 i) const { return mix(mix(i) % 16); }
};
struct Offsets {
  u32 rows, width, items;
  bool ragged;
  __device__ u32 operator()(u32 i) const {
    return min(i * width + (ragged && i % rows ? mix(i) % width : 0), items);
  }
};

template <class Word> void load(void* words, Word word) { fill((u32*)words, 4u * n, word); }

struct Below {
  u32 limit;
  __device__ bool operator()(u32 x) const { return x < limit; }
};
struct alignas(16) Particle { u32 words[8]; };
struct Alive {
  __device__ bool operator()(const Particle& p) const { return p.words[0] < 1u << 31; }
};
struct FirstIsLess {
  __device__ bool operator()(uint3 p, uint3 q) const { return p.x < q.x; }
};
struct Compose {
  __device__ float2 operator()(float2 f, float2 g) const { return {f.x * g.x, f.y * g.x + g.y}; }
};
struct Aabb { float3 low, high; };
struct Point {
  __device__ Aabb operator()(float3 p) const { return {p, p}; }
};
struct Union {
  __device__ Aabb operator()(Aabb p, Aabb q) const {
    return {{fminf(p.low.x, q.low.x), fminf(p.low.y, q.low.y), fminf(p.low.z, q.low.z)},
            {fmaxf(p.high.x, q.high.x), fmaxf(p.high.y, q.high.y), fmaxf(p.high.z, q.high.z)}};
  }
};

cudaError_t copy_input(void* temporary) {
  return temporary ? cudaMemcpyAsync(b, a, n * 4ull, cudaMemcpyDeviceToDevice, stream) : cudaSuccess;
}

void folds() {
  load(a, Random{});
  CASE("copy", copy_input(t));
  CASE("reduce", DeviceReduce::Sum(t, s, a, b, n, stream));
  CASE("arg_min", DeviceReduce::ArgMin(t, s, a, b, (int64_t*)d, n, stream));
  CASE("scan", DeviceScan::ExclusiveSum(t, s, a, b, n, stream));
  CASE("scan_in_place", DeviceScan::ExclusiveSum(t, s, b, b, n, stream));
  CASE("scan_u64", DeviceScan::ExclusiveSum(t, s, (u64*)a, (u64*)b, n, stream));
  for (u32 bins : {256, 1 << 14}) {
    load(a, Random{1, bins - 1});
    CASE(bins == 256 ? "histogram_256" : "histogram_16k",
         DeviceHistogram::HistogramEven(t, s, a, b, int(bins + 1), 0u, bins, n, stream));
  }
  load(a, Floats{});
  const Aabb empty{{9, 9, 9}, {-9, -9, -9}};
  CASE("reduce_f32", DeviceReduce::Sum(t, s, (float*)a, (float*)b, n, stream));
  CASE("bounding_box",
       DeviceReduce::TransformReduce(t, s, (float3*)a, (Aabb*)b, n, Union{}, Point{}, empty, stream));
  CASE("scan_f32", DeviceScan::InclusiveSum(t, s, (float*)a, (float*)b, n, stream));
  CASE("scan_affine", DeviceScan::InclusiveScan(t, s, (float2*)a, (float2*)b, Compose{}, n, stream));
}

void selections_and_runs() {
  load(a, Random{}), load(c, Indices{});
  CASE("select_half", DeviceSelect::If(t, s, a, b, count, n, Below{1u << 31}, stream));
  CASE("select_sparse", DeviceSelect::If(t, s, a, b, count, n, Below{1u << 25}, stream));
  CASE("partition", DevicePartition::If(t, s, a, b, count, n, Below{1u << 31}, stream));
  CASE("select_particles",
       DeviceSelect::If(t, s, (Particle*)a, (Particle*)b, count, n / 8, Alive{}, stream));
  CASE("select_in_place", DeviceSelect::If(t, s, a, count, n, Below{0xff000000}, stream));
  for (u32 run : {1, 1000, 8}) {
    load(a, Random{run});
    CASE("rle_run" + std::to_string(run), DeviceRunLengthEncode::Encode(t, s, a, b, d, count, n, stream));
  }
  CASE("unique_run8", DeviceSelect::Unique(t, s, a, b, count, n, stream));
  CASE("scan_by_key", DeviceScan::InclusiveSumByKey(t, s, a, c, b, n, cuda::std::equal_to<>{}, stream));
  load(c, Floats{});
  CASE("reduce_by_key_f32",
       DeviceReduce::ReduceByKey(t, s, a, b, (float*)c, (float*)d, count, cuda::std::plus<>{}, n, stream));
}

void sorts() {
  using Sort = DeviceRadixSort;
  load(a, Floats{}), load(c, Indices{});
  CASE("argsort_depths", Sort::SortPairsDescending(t, s, (float*)a, (float*)b, c, d, n, 0, 32, stream));
  auto pairs_of = [](const std::string& data, auto keys) {
    load(a, keys);
    CASE("sort_pairs:" + data, Sort::SortPairs(t, s, a, b, c, d, n, 0, 32, stream));
  };
  pairs_of("depths", Cloud{true}), pairs_of("morton", Cloud{false}), pairs_of("cells", Cloud{false, 9});
  pairs_of("nearly_sorted", NearlySorted{u32(n)}), pairs_of("16_distinct", FewKeys{});
  load(a, Random{});
  CASE("argsort", Sort::SortPairs(t, s, a, b, c, d, n, 0, 32, stream));
  CASE("sort_keys", Sort::SortKeys(t, s, a, b, n, 0, 32, stream));
  report("sort_in_place", n, true, [&](void* t, size_t& s) {
    DoubleBuffer<u32> keys(b, d);
    CHECK(copy_input(t));
    return Sort::SortKeys(t, s, keys, n, 0, 32, stream);
  });
  CASE("sort_pairs", Sort::SortPairs(t, s, a, b, c, d, n, 0, 32, stream));
  CASE("sort_pairs_20_bits", Sort::SortPairs(t, s, a, b, c, d, n, 0, 20, stream));
  CASE("sort_keys_u64", Sort::SortKeys(t, s, (u64*)a, (u64*)b, n, 0, 64, stream));
  CASE("sort_pairs_48_bits", Sort::SortPairs(t, s, (u64*)a, (u64*)b, c, d, n, 0, 48, stream));
  CASE("sort_vec4_values", Sort::SortPairs(t, s, a, b, (uint4*)c, (uint4*)d, n, 0, 32, stream));

  // It offers no order, where ours is sorted.
  namespace ex = cuda::execution;
  auto unordered = cuda::std::execution::env{
      cuda::stream_ref{stream}, ex::require(ex::determinism::not_guaranteed, ex::output_ordering::unsorted)};
  for (int k : {100, 1000, 10000}) {
    CASE("top_" + std::to_string(k) + "_indices", DeviceTopK::MaxPairs(t, s, a, b, c, d, n, k, unordered));
  }
}

void merges_and_searches() {
  load(a, Random{}), load(c, Indices{});
  const int half = n / 2;
  u32 *low = a + 2ull * n, *high = low + half;
  for (int start : {0, half}) {
    size_t room = n * 16ull + (1 << 16);
    CHECK(DeviceRadixSort::SortKeys(d, room, a + start, low + start, half, 0, 32, stream));
  }
  const cuda::std::less<> less;
  CASE("merge_pairs", DeviceMerge::MergePairs(t, s, low, c, half, high, c + half, half, b, d, less, stream));
  CASE("search_random", DeviceFind::LowerBound(t, s, low, half, a + half, half, b, less, cuda::stream_ref{stream}));
  CASE("search_sorted", DeviceFind::LowerBoundSortedValues(t, s, low, half, high, half, b, less, stream));
}

void segments(int width, bool ragged) {
  const std::string kind = (ragged ? "_ragged_" : "_rows_") + std::to_string(width);
  const int rows = ragged ? std::max(n / width, 1) : (n + width - 1) / width;
  load(a, Floats{}), load(c, Indices{});
  fill((u32*)offsets, rows + 1, Offsets{u32(rows), u32(width), u32(n), ragged});
  float *input = (float*)a, *output = (float*)b;
  int* ends = offsets + 1;
  if (ragged) {
    CASE("reduce" + kind, DeviceSegmentedReduce::Sum(t, s, input, output, rows, offsets, ends, stream));
    CASE("argmax" + kind,
         DeviceSegmentedReduce::ArgMax(t, s, input, (KeyValuePair<int, float>*)b, rows, offsets, ends, stream));
  } else {
    CASE("reduce" + kind, DeviceSegmentedReduce::Sum(t, s, input, output, rows, width, stream));
  }
  CASE("scan" + kind, DeviceSegmentedScan::InclusiveSegmentedSum(t, s, input, output, offsets, ends, rows, stream));
  WAITING_CASE("argsort" + kind,
               DeviceSegmentedSort::StableSortPairs(t, s, input, output, c, d, n, rows, offsets, ends, stream));
}

// Row `i` of an array whose rows are `width` long.
template <class T> auto rows_of(T* items, int width) {
  return cuda::make_strided_iterator(cuda::make_counting_iterator(items), width);
}

// From CUB 3.6 on, the batched top-k takes long rows and can sort its results.
template <int K, int WIDTH> void top_of_long_rows() {
#if CUB_VERSION >= 300600
  namespace ex = cuda::execution;
  auto sorted = cuda::std::execution::env{
      cuda::stream_ref{stream},
      ex::require(ex::determinism::not_guaranteed, ex::tie_break::unspecified, ex::output_ordering::sorted)};
  const int width = std::min(n, WIDTH);
  CASE("top_" + std::to_string(K) + "_of_" + std::to_string(WIDTH), DeviceBatchedTopK::MaxPairs(
      t, s, rows_of((float*)a, width), rows_of((float*)b, K), rows_of(c, width), rows_of(d, K),
      cuda::args::immediate{width, cuda::args::bounds<1, WIDTH>()}, cuda::args::constant<K>{},
      cuda::args::immediate{int64_t(n / width)}, sorted));
#endif
}

// These give no order, where ours is sorted.
void tops_of_rows() {
  namespace ex = cuda::execution;
  auto unordered = cuda::std::execution::env{
      cuda::stream_ref{stream},
      ex::require(ex::determinism::not_guaranteed, ex::tie_break::unspecified, ex::output_ordering::unsorted)};
  load(a, Floats{}), load(c, Indices{});
  float *keys = (float*)a, *top = (float*)b;
  CASE("top_8_of_256", DeviceBatchedTopK::MaxPairs(
      t, s, rows_of(keys, 256), rows_of(top, 8), rows_of(c, 256), rows_of(d, 8), cuda::args::constant<256>{},
      cuda::args::constant<8>{}, cuda::args::immediate{int64_t(n / 256)}, unordered));
  CASE("arg_max_of_256", DeviceSegmentedReduce::ArgMax(t, s, keys, (cuda::std::pair<int, float>*)b, n / 256, 256, stream));

  const int width = std::min(n, 128000), rows = n / width;
  fill((u32*)offsets, rows + 1, Offsets{u32(rows), u32(width), u32(n), false});
  auto row_by_row = [&](void* t, size_t& s) {
    for (int row = 0; row < rows; row++) {
      CHECK(DeviceTopK::MaxPairs(t, s, keys + row * width, top + row * 50, c, d + row * 50, width, 50, unordered));
    }
    return cudaSuccess;
  };
  auto by_sorting = [&](void* t, size_t& s) {
    return DeviceSegmentedRadixSort::SortPairsDescending(
        t, s, keys, top, c, d, rows * width, rows, offsets, offsets + 1, 0, 32, stream);
  };
  report("top_50_of_128000", n, true, row_by_row, by_sorting);
  top_of_long_rows<200, 12000>();
  top_of_long_rows<2048, 128000>();
}

void other_types() {
  load(a, Halves{});
  CASE("sort_keys_f16", DeviceRadixSort::SortKeys(t, s, (__half*)a, (__half*)b, n, 0, 16, stream));
  load(a, Floats{});
  CASE("reduce_f64", DeviceReduce::Sum(t, s, (double*)a, (double*)b, n, stream));
  load(a, Random{}), load(c, Random{1, 0x01010101});
  CASE("sort_keys_u8", DeviceRadixSort::SortKeys(t, s, (uint8_t*)a, (uint8_t*)b, n, 0, 8, stream));
  CASE("merge_sort", DeviceMergeSort::StableSortKeysCopy(t, s, a, b, n, cuda::std::less<>{}, stream));
  CASE("mergesort_3_words", DeviceMergeSort::StableSortKeysCopy(t, s, (uint3*)a, (uint3*)b, n, FirstIsLess{}, stream));
  CASE("select_flagged", DeviceSelect::Flagged(t, s, a, (uint8_t*)c, b, count, n, stream));
  using Four = cuda::std::array<int, 4>;
  const cuda::std::array<u32*, 4> counts{b, b + 256, b + 512, b + 768};
  CASE("histogram_rgba8", DeviceHistogram::MultiHistogramEven<4, 4>(
      t, s, (uint8_t*)a, counts, Four{257, 257, 257, 257}, Four{}, Four{256, 256, 256, 256}, n, stream));
}

// CUB has no call for these, so the peer is a kernel with an atomic for each number. Its sums change from run to run.
template <int WIDTH, bool IS_MIN> __global__ void combine_into(const float* items, const u32* indices, float* totals, int n) {
  int i = blockIdx.x * 256 + threadIdx.x;
  for (int k = 0; k < WIDTH && i < n; k++) {
    float* total = totals + WIDTH * indices[i] + k;
    // No item is negative, so floats compare as their bits do.
    if (IS_MIN) atomicMin((int*)total, __float_as_int(items[WIDTH * i + k]));
    else atomicAdd(total, items[WIDTH * i + k]);
  }
}

struct Places {
  u32 items;
  bool skewed;
  __device__ u32 operator()(u32 i) const { return mix(~i) % ((items + 15) / 16) >> (skewed ? mix(i + items) % 24 : 0); }
};

void groups() {
  load(a, Floats{});
  // A minimum starts from a great number each time, as ours does.
  auto run = [](void* t, auto kernel, bool resets) {
    if (t && resets) CHECK(cudaMemsetAsync(b, 0x7f, (n + 15) / 16 * 4, stream));
    if (t) kernel<<<(n + 255) / 256, 256, 0, stream>>>((float*)a, c, (float*)b, n);
    return cudaGetLastError();
  };
  for (std::string skew : {"", ":skewed"}) {
    load(c, Places{u32(n), !skew.empty()});
    CASE("sum_many_groups_f32" + skew, run(t, combine_into<1, false>, false));
    CASE("min_many_groups_f32" + skew, run(t, combine_into<1, true>, true));
    CASE("sum_many_groups_vec3" + skew, run(t, combine_into<3, false>, false));
  }
}

int main(int argc, char** argv) {
  std::vector<int> sizes = {16, 20, 24};
  if (argc > 1) sizes.resize(argc - 1), std::transform(argv + 1, argv + argc, sizes.begin(), atoi);
  CHECK(cudaStreamCreate(&stream));
  fprintf(stderr, "CUB %d\n", CUB_VERSION);
  printf("library,case,items,microseconds\n");
  for (int size : sizes) {
    n = size < 32 ? 1 << size : size;
    for (u32** buffer : {&a, &b, &c, &d, &count, (u32**)&offsets}) {
      CHECK(cudaFree(*buffer));
      CHECK(cudaMalloc(buffer, n * 16ull + (1 << 16)));
    }
    folds();
    selections_and_runs();
    sorts();
    merges_and_searches();
    for (int width : {32, 100, 256, 2048, 4096}) segments(width, false);
    for (int width : {16, 60, 256}) segments(width, true);
    tops_of_rows();
    other_types();
    groups();
  }
}
