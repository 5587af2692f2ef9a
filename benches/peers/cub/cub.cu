// Times NVIDIA CUB (as shipped with the CUDA toolkit) on the standard workloads.
// Build and run: nvcc -O3 -std=c++17 -arch=native cub.cu -o cub && ./cub [LOG2_SIZE]...
// Each figure is the median of 15 event-timed runs after 3 warm-ups, data resident. A case that
// takes more than 20 ms is the median of 3 after 1.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cub/cub.cuh>
#include <vector>

#define CHECK(call)                                                         \
  if (cudaError_t e = (call); e != cudaSuccess) {                           \
    fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(e));      \
    exit(1);                                                                \
  }

__device__ uint32_t mix(uint32_t x) {
  x ^= x >> 16; x *= 0x7feb352du; x ^= x >> 15; x *= 0x846ca68bu;
  return x ^ (x >> 16);
}
// Random words, constant over runs of `run` items, and-ed with `mask`.
__global__ void fill(uint32_t* out, size_t n, uint32_t run, uint32_t mask) {
  size_t i = blockIdx.x * size_t(256) + threadIdx.x;
  if (i < n) out[i] = mix(uint32_t(i / run) + 1) & mask;
}
// Offsets of `segments` segments that cover n items, of 500 to 1500 items each or one of all.
__global__ void cut(int* offsets, int segments, int n) {
  int i = blockIdx.x * 256 + threadIdx.x;
  if (i <= segments) offsets[i] = i == 0 ? 0 : i == segments ? n : i * 1000 + mix(i + 1) % 500;
}
struct Odd {
  __device__ bool operator()(uint32_t x) const { return x & 1; }
};

template <class Op> void report(const char* name, int n, Op op) {
  size_t bytes = 0;
  void* temp = nullptr;
  CHECK(op(nullptr, bytes));
  CHECK(cudaMalloc(&temp, bytes + 256));
  cudaEvent_t start, stop;
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreate(&stop));
  std::vector<float> ms(18);
  size_t warm_ups = 3;
  for (size_t run = 0; run < ms.size(); run++) {
    CHECK(cudaEventRecord(start));
    CHECK(op(temp, bytes));
    CHECK(cudaEventRecord(stop));
    CHECK(cudaEventSynchronize(stop));
    CHECK(cudaEventElapsedTime(&ms[run], start, stop));
    if (run == 0 && ms[0] > 20) ms.resize(4), warm_ups = 1;
  }
  std::sort(ms.begin() + warm_ups, ms.end());
  printf("cub,%s,%d,%.1f\n", name, n, ms[(warm_ups + ms.size()) / 2] * 1e3);
  CHECK(cudaFree(temp));
}
#define CASE(name, ...) report(name, n, [&](void* t, size_t& s) { return __VA_ARGS__; })

int main(int argc, char** argv) {
  const size_t most = size_t(1) << 28;
  uint32_t *a, *b, *c, *d, *count;
  for (uint32_t** p : {&a, &b, &c, &d}) CHECK(cudaMalloc(p, most * 8));
  CHECK(cudaMalloc(&count, 4096));
  int* offsets;
  CHECK(cudaMalloc(&offsets, most / 100));
  auto load = [&](uint32_t run, uint32_t mask) {
    fill<<<most * 2 / 256, 256>>>(a, most * 2, run, mask);
    CHECK(cudaDeviceSynchronize());
  };
  std::vector<int> logs = {10, 16, 20, 24, 28};
  if (argc > 1) logs.resize(argc - 1), std::transform(argv + 1, argv + argc, logs.begin(), atoi);
  fprintf(stderr, "CUB %d\n", CUB_VERSION);
  printf("library,case,items,microseconds\n");
  for (int log : logs) {
    const int n = 1 << log;
    load(1, ~0u);
    CASE("copy", t ? cudaMemcpyAsync(b, a, n * 4ull, cudaMemcpyDeviceToDevice) : cudaSuccess);
    CASE("reduce", cub::DeviceReduce::Sum(t, s, a, count, n));
    CASE("scan", cub::DeviceScan::ExclusiveSum(t, s, a, b, n));
    CASE("select_half", cub::DeviceSelect::If(t, s, a, b, count, n, Odd{}));
    CASE("sort_keys", cub::DeviceRadixSort::SortKeys(t, s, a, b, n));
    CASE("sort_pairs", cub::DeviceRadixSort::SortPairs(t, s, a, b, c, d, n));
    const int wide = std::min(n, 1 << 27);  // A Vulkan binding stays below 2 GiB.
    report("sort_keys_u64", wide, [&](void* t, size_t& s) {
      return cub::DeviceRadixSort::SortKeys(t, s, (uint64_t*)a, (uint64_t*)b, wide);
    });
    for (bool huge : {false, true}) {
      const int segments = huge ? 1 : std::max(n / 1000, 1);
      cut<<<segments / 256 + 1, 256>>>(offsets, segments, n);
      CASE(huge ? "segmented_reduce_huge" : "segmented_reduce",
           cub::DeviceSegmentedReduce::Sum(t, s, a, b, segments, offsets, offsets + 1));
      CASE(huge ? "segmented_sort_huge" : "segmented_sort",
           cub::DeviceSegmentedSort::StableSortKeys(t, s, a, b, n, segments, offsets, offsets + 1));
    }
    // Each half of the keys, sorted.
    for (int half : {0, n / 2}) {
      size_t bytes = most * 8;
      CHECK(cub::DeviceRadixSort::SortKeys(d, bytes, a + half, c + half, n / 2));
    }
    CASE("merge", cub::DeviceMerge::MergeKeys(t, s, c, n / 2, c + n / 2, n / 2, b));
    load(1, 255);
    CASE("histogram_256", cub::DeviceHistogram::HistogramEven(t, s, a, count, 257, 0u, 256u, n));
    load(1, ~0u);
    CASE("rle_run1", cub::DeviceRunLengthEncode::Encode(t, s, a, b, c, count, n));
    load(8, ~0u);
    CASE("rle_run8", cub::DeviceRunLengthEncode::Encode(t, s, a, b, c, count, n));
    CASE("reduce_by_key_run8",
         cub::DeviceReduce::ReduceByKey(t, s, a, b, a + most, c, count, cuda::std::plus<>{}, n));
  }
}
