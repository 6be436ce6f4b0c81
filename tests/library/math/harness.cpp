#include "harness.h"

#include "machine/core.h"
#include "numeric/convert.h"

namespace ascsim::test::math {
namespace {

constexpr size_t kMostPerCall = 2999;
constexpr size_t kSlotBytes = 24 * 1024;
// The stack starts at 0, as there is no TPipe.
constexpr size_t kFirstSlotBytes = 64 * 1024;

TensorRef slot(size_t index, uint64_t size_bytes) {
  return {abi::memory_base(Memory::kUb) + kFirstSlotBytes + index * kSlotBytes, size_bytes, 0,
          Memory::kUb};
}

DType storage_of(DType dtype) { return dtype == DType::kBool ? DType::kUint8 : dtype; }

void run_part(const Trial& run, size_t start, size_t count, double* results) {
  FunctionOperand sources[3];
  TensorRef tensors[3];
  for (size_t i = 0; i < run.sources.size(); ++i) {
    const DType dtype = i + 1 == run.sources.size() ? run.last_dtype : run.dtype;
    tensors[i] = slot(i + 1, bytes_of(dtype, count));
    sources[i] = {&tensors[i], 0, dtype, FunctionOperand::Form::kTensor};
    abi::expose(tensors[i]);
    for (size_t j = 0; j < count; ++j) {
      const uint64_t bits = from_double(run.sources[i][start + j], storage_of(dtype));
      std::memcpy(tensors[i].address + bytes_of(dtype, j), &bits, bytes_of(dtype));
    }
  }
  const TemporarySize size = abi::function_temporary_size(
      run.choice.op, bytes_of(run.dtype), static_cast<int64_t>(count), !is_floating(run.dtype));
  const TensorRef tmp{abi::memory_base(Memory::kUb),
                      run.space == Space::kSmallest
                          ? size.min_bytes
                          : std::min<uint64_t>(size.max_bytes, kFirstSlotBytes),
                      0, Memory::kUb};
  const TensorRef dst = slot(0, bytes_of(run.result_dtype, count));
  dst.address[dst.size_bytes] = std::byte{0x5A};
  abi::apply_function(run.choice, run.space == Space::kStack ? nullptr : &tmp, count,
                      {&dst, 0, run.result_dtype, FunctionOperand::Form::kTensor}, sources[0],
                      sources[1], sources[2]);
  EXPECT_EQ(dst.address[dst.size_bytes], std::byte{0x5A});
  const size_t element_bytes = bytes_of(run.result_dtype);
  for (size_t j = 0; j < count; ++j) {
    uint64_t bits = 0;
    std::memcpy(&bits,
                abi::scalar_access(dst, j * element_bytes, element_bytes, abi::ScalarAccess::kRead),
                element_bytes);
    results[j] = to_double(bits, storage_of(run.result_dtype));
  }
}

}  // namespace

Numbers results_of(const Trial& run) {
  Numbers results(run.sources[0].size());
  EXPECT_TRUE(is_clean(simulate({.arch = run.arch, .check = run.check}, [&] {
    for (size_t start = 0; start < results.size(); start += kMostPerCall)
      run_part(run, start, std::min(kMostPerCall, results.size() - start), &results[start]);
  }))) << row_of(run.choice.op).name;
  return results;
}

double stored_as(DType dtype, double value) { return to_double(from_double(value, dtype), dtype); }

}  // namespace ascsim::test::math
