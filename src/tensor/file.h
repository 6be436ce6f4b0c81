// Tensors in files: .npy, raw bytes, and the text that DumpTensor prints.
#pragma once

#include <optional>

#include "tensor/tensor.h"

namespace ascsim::tensor {

enum class FileKind : uint8_t { kNpy, kDumpText, kRaw };

struct ReadOptions {
  // Needed for a raw file, and for a .npy file of a type that NumPy cannot name. With it, a flat
  // .npy file of uint8 is read as raw bytes. Other files know their own.
  std::optional<DType> dtype;
  // For a raw file, which is otherwise flat. Other files know their own.
  std::optional<Shape> shape;
  // Which DumpTensor calls to take. Needed if a text has several tags. Calls with the same tag are
  // stacked along a new first axis, or joined end to end if their shapes differ.
  std::optional<uint32_t> desc;
};

// By the name for .npy and .bin, else by the contents. Throws BadInput if it cannot be read.
FileKind kind_of_file(const std::string& path);

// Throws BadInput, naming the file.
Tensor read_tensor(const std::string& path, const ReadOptions& options = {});

// Writes .npy if the name ends so, else raw bytes.
void write_tensor(const std::string& path, const TensorView& tensor);

// The file appears whole or not at all. Throws BadInput, naming the file.
void write_file(const std::string& path, std::span<const std::byte> head,
                std::span<const std::byte> rest = {});

}  // namespace ascsim::tensor
