// Fills buffers, and times a call of CUB's.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

using u32 = uint32_t;
using u64 = uint64_t;

#define CHECK(call)                                                              \
  if (cudaError_t e = (call); e != cudaSuccess) {                                \
    fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(e));   \
    exit(1);                                                                     \
  }

inline cudaStream_t stream;

template <class Word> __global__ void fill_words(u32* words, u32 count, Word word) {
  u32 i = blockIdx.x * 256 + threadIdx.x;
  if (i < count) words[i] = word(i);
}

template <class Word> void fill(u32* words, u32 count, Word word) {
  fill_words<<<count / 256 + 1, 256, 0, stream>>>(words, count, word);
  CHECK(cudaStreamSynchronize(stream));
}

template <class Run> float median_microseconds(Run run) {
  cudaEvent_t start, stop;
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreate(&stop));
  std::vector<float> milliseconds(5);
  for (float& time : milliseconds) {
    CHECK(cudaEventRecord(start, stream));
    run();
    CHECK(cudaEventRecord(stop, stream));
    CHECK(cudaEventSynchronize(stop));
    CHECK(cudaEventElapsedTime(&time, start, stop));
  }
  std::sort(milliseconds.begin(), milliseconds.end());
  return milliseconds[2] * 1e3;
}

// The time for each of a series of `call(temporary, bytes)`, in a stream or else in a graph,
// whichever is faster.
template <class Call> float microseconds(bool as_graph, Call call) {
  size_t bytes = 0;
  void* temporary;
  CHECK(call(nullptr, bytes));
  CHECK(cudaMalloc(&temporary, bytes + 256));
  auto once = [&] { CHECK(call(temporary, bytes)); };
  once();
  const int calls = std::clamp(int(4000 / median_microseconds(once)), 2, 200);
  auto series = [&] { for (int i = 0; i < calls; i++) once(); };
  float time = median_microseconds(series);
  if (as_graph) {
    cudaGraph_t graph;
    cudaGraphExec_t replay;
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
    series();
    CHECK(cudaStreamEndCapture(stream, &graph));
    CHECK(cudaGraphInstantiate(&replay, graph));
    time = std::min(time, median_microseconds([&] { CHECK(cudaGraphLaunch(replay, stream)); }));
  }
  CHECK(cudaFree(temporary));
  return time / calls;
}

// Prints the time of the fastest of several ways to do one job.
template <class... Call> void report(const std::string& name, int items, bool as_graph, Call... calls) {
  printf("cub,%s,%d,%.2f\n", name.c_str(), items, std::min({microseconds(as_graph, calls)...}));
}
