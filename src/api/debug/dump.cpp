// DumpTensor and its kin, in the text that the manual shows.
#include <fmt/core.h>

#include <fstream>

#include "api/buffers/state.h"
#include "api/call.h"
#include "ascsim/abi/debug.h"
#include "machine/block.h"
#include "machine/launch_dump.h"
#include "numeric/convert.h"

namespace ascsim {
namespace {

using AscendC::ShapeInfo;

// The manual's examples break the line after the 31st value; that it then goes on by 30 is our
// guess.
constexpr uint32_t kDumpLineValues = 30;
constexpr uint64_t kMaxDumpCells = 1U << 20;

std::string dump_type_name(DType dtype) {
  if (dtype == DType::kHalf) return "float16";
  if (dtype == DType::kFloat) return "float32";
  const std::string_view name = name_of(dtype);
  return std::string(name.ends_with("_t") ? name.substr(0, name.size() - 2) : name);
}

const char* dump_place_name(Memory memory) {
  if (memory == Memory::kBias) return "BIAS";
  return memory == Memory::kFixpipe ? "FIXBUF" : name_of(memory);
}

struct DumpedValues {
  const std::byte* bytes;
  DType dtype;
  uint64_t count;

  std::string text(uint64_t index) const {
    if (index >= count) return "-";
    const uint32_t width = bits_of(dtype);
    uint64_t bits = 0;
    std::memcpy(&bits, bytes + index * width / 8, bytes_of(dtype));
    if (width == 4) bits = bits >> (index % 2 * 4) & 15;
    if (dtype == DType::kComplex32 || dtype == DType::kComplex64) return fmt::format("{:#x}", bits);
    if (is_floating(dtype)) return fmt::format("{:f}", to_double(bits, dtype));
    constexpr DTypeSet kSigned{DType::kInt4, DType::kInt8, DType::kInt16, DType::kInt32,
                               DType::kInt64};
    if (!kSigned.contains(dtype)) return std::to_string(bits);
    return std::to_string(static_cast<int64_t>(bits << (64 - width)) >> (64 - width));
  }
};

std::string flat_dump(const DumpedValues& values) {
  std::string text = "[";
  for (uint64_t i = 0; i < values.count; ++i) {
    text += values.text(i);
    if (i + 1 < values.count) text += i != 0 && i % kDumpLineValues == 0 ? ",\n" : ", ";
  }
  return text + "]\n";
}

// Clamped, so that it cannot wrap.
uint64_t dump_cell_count(const ShapeInfo& shape) {
  uint64_t cells = 1;
  for (uint32_t i = 0; i < shape.shapeDim; ++i)
    cells = std::min(cells * shape.shape[i], kMaxDumpCells + 1);
  return cells;
}

std::string shaped_dump(const DumpedValues& values, const ShapeInfo& shape) {
  const uint64_t cells = dump_cell_count(shape);
  std::string text;
  if (cells != values.count) {
    for (uint32_t i = 0; i < shape.shapeDim; ++i)
      text += (i == 0 ? "" : ", ") + std::to_string(shape.shape[i]);
    text = fmt::format(
        "shape is [{}], dumpSize is {}, {}\n", text, values.count,
        cells > values.count ? "data is not enough." : "dumpSize is greater than shapeSize.");
  }
  text.append(shape.shapeDim, '[');
  for (uint64_t i = 0; i + 1 < cells; ++i) {
    uint32_t ended = 0;  // dimensions that end at this cell; never all of them
    for (uint64_t rest = i + 1; rest % shape.shape[shape.shapeDim - 1 - ended] == 0; ++ended)
      rest /= shape.shape[shape.shapeDim - 1 - ended];
    text += values.text(i) + std::string(ended, ']') + (ended == 0 ? "," : ",\n");
    text.append(ended, '[');
  }
  if (cells != 0) text += values.text(cells - 1);
  return text.append(shape.shapeDim, ']') + "\n";
}

// Flat unless the shape has just that many elements.
tensor::Shape saved_dump_shape(const ShapeInfo* shape, uint32_t count_elements) {
  if (shape == nullptr || shape->shapeDim == 0 || count_elements == 0 ||
      dump_cell_count(*shape) != count_elements) {
    return {count_elements};
  }
  return {shape->shape, shape->shape + shape->shapeDim};
}

void dump(Call& call, const TensorRef& tensor, DType dtype, uint32_t tag, uint32_t count_elements,
          const ShapeInfo* shape) {
  Core& core = call.core();
  // In a mixed kernel both kinds of core reach the call, and each has only its own memories.
  const bool on_vector = core.identity().kind == CoreKind::kVector;
  if (core.is_mixed_kernel() && tensor.memory != Memory::kGm &&
      on_vector != (tensor.memory == Memory::kUb))
    return;
  call.set_dtype(dtype);
  if (shape != nullptr &&
      (shape->shapeDim > AscendC::K_MAX_DIM || dump_cell_count(*shape) > kMaxDumpCells)) {
    call.reject(Kind::kBadParameter,
                fmt::format("takes a shape of at most {} dimensions and {} cells",
                            AscendC::K_MAX_DIM, kMaxDumpCells));
  }
  const uint64_t size_bytes = bytes_of(dtype, count_elements);
  if (size_bytes > kMaxDumpBytes) {
    call.report(Kind::kBadParameter, Severity::kWarning, [&] {
      return fmt::format("asks for {} bytes; by default the chip prints nothing for over {}",
                         size_bytes, kMaxDumpBytes);
    });
  }
  const DumpedValues values{core.inspect(tensor, size_bytes, call.instruction.api, call.site()),
                            dtype, count_elements};
  auto address = reinterpret_cast<uintptr_t>(tensor.address);
  if (tensor.memory != Memory::kGm) address %= abi::kMemoryAlignment;
  core.print(
      fmt::format("DumpTensor: desc={}, addr={:#x}, data_type={}, position={}, dump_size={}\n", tag,
                  address, dump_type_name(dtype), dump_place_name(tensor.memory), count_elements));
  core.print(shape != nullptr && shape->shapeDim != 0 ? shaped_dump(values, *shape)
                                                      : flat_dump(values));
  if (LaunchDump* files = LaunchDump::of(core.launch())) {
    files->save_tensor(core.identity(), tag, dtype, saved_dump_shape(shape, count_elements),
                       values.bytes);
  }
}

}  // namespace

namespace abi {

void dump_tensor(Op op, const TensorRef& tensor, DType dtype, uint32_t tag, uint32_t count_elements,
                 const ShapeInfo* shape) {
  Call call(op, ASCSIM_CALL_SITE);
  dump(call, tensor, dtype, tag, count_elements, shape);
}

void dump_memory(const void* address, DType dtype, uint32_t tag, uint32_t count_elements) {
  Call call(op::kAscDump, ASCSIM_CALL_SITE);
  const auto place = call.core().block().memory.place_of(address);
  const TensorRef tensor{static_cast<std::byte*>(const_cast<void*>(address)), kUnbounded, 0,
                         place ? place->memory : Memory::kGm};
  dump(call, tensor, dtype, tag, count_elements, nullptr);
}

void print_tensor(const TensorRef& tensor, DType dtype, uint64_t count_elements) {
  const BufferCall call("Print", ASCSIM_CALL_SITE);
  const DumpedValues values{
      call.core.inspect(tensor, bytes_of(dtype, count_elements), "Print", call.site), dtype,
      count_elements};
  const uint64_t per_line = kBlockBytes * 8 / bits_of(dtype);
  for (uint64_t first = 0; first < count_elements; first += per_line) {
    std::string line = fmt::format("{:04}:", first);
    for (uint64_t i = first; i < std::min(first + per_line, count_elements); ++i)
      line += " " + values.text(i);
    call.core.print(line + "\n");
  }
}

int32_t save_tensor(const TensorRef& tensor, const char* path) {
  const BufferCall call("ToFile", ASCSIM_CALL_SITE);
  const std::byte* bytes = call.core.inspect(tensor, tensor.size_bytes, "ToFile", call.site);
  if (path == nullptr) return -1;
  std::ofstream file(path, std::ios::binary);
  file.write(reinterpret_cast<const char*>(bytes), static_cast<std::streamsize>(tensor.size_bytes));
  return file.flush() ? 0 : -1;
}

}  // namespace abi
}  // namespace ascsim
