#include "tensor/file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>

#include "tensor/dump_text.h"
#include "tensor/npy.h"

namespace ascsim::tensor {
namespace {

BadInput file_failure(const char* action, const std::string& path, const char* why) {
  return BadInput(fmt::format("cannot {} {}: {}", action, path, why));
}

// Only regular files, since a pipe cannot be read twice and a device may never end.
Bytes read_whole_file(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) throw file_failure("read", path, std::strerror(errno));
  if (!S_ISREG(status.st_mode)) throw file_failure("read", path, "it is not a regular file");
  Bytes bytes(status.st_size);
  std::FILE* file = std::fopen(path.c_str(), "rbe");
  if (file == nullptr) throw file_failure("read", path, std::strerror(errno));
  const uint64_t read_bytes = std::fread(bytes.data(), 1, bytes.size(), file);
  std::fclose(file);
  if (read_bytes != bytes.size()) throw file_failure("read", path, "it ended early");
  return bytes;
}

std::string_view text_in(const Bytes& bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::optional<FileKind> kind_by_name(const std::string& path) {
  if (path.ends_with(".npy")) return FileKind::kNpy;
  if (path.ends_with(".bin")) return FileKind::kRaw;
  return std::nullopt;
}

FileKind kind_by_contents(std::string_view contents) {
  if (contents.starts_with(kNpyMagic)) return FileKind::kNpy;
  return contents.find(kDumpMarker) != std::string_view::npos ? FileKind::kDumpText
                                                              : FileKind::kRaw;
}

Tensor parse_raw_file(const Bytes& bytes, const ReadOptions& options) {
  if (!options.dtype) {
    throw BadInput("it is neither .npy nor DumpTensor text; give --dtype to read it as raw bytes");
  }
  const DType dtype = *options.dtype;
  if (options.shape) return from_raw(bytes.span(), dtype, *options.shape);
  if (bytes.size() % element_bytes(dtype) != 0) {
    throw BadInput(fmt::format("its {} bytes are not a multiple of the {} of a {}", bytes.size(),
                               element_bytes(dtype), dtype_name(dtype)));
  }
  return from_raw(bytes.span(), dtype,
                  {is_four_bit(dtype) ? bytes.size() * 2 : bytes.size() / element_bytes(dtype)});
}

// Returns 0 or an errno.
int write_parts(const std::string& path, int flags, std::span<const std::byte> head,
                std::span<const std::byte> rest) {
  const int file = open(path.c_str(), flags | O_WRONLY | O_CLOEXEC, 0666);
  if (file < 0) return errno;
  int error = 0;
  for (std::span<const std::byte> part : {head, rest}) {
    while (error == 0 && !part.empty()) {
      const ssize_t written = write(file, part.data(), part.size());
      if (written >= 0) {
        part = part.subspan(written);
      } else if (errno != EINTR) {
        error = errno;
      }
    }
  }
  return close(file) != 0 && error == 0 ? errno : error;
}

// So that renaming replaces the file that a link names, and not the link.
std::string without_links(const std::string& path) {
  const std::unique_ptr<char, void (*)(void*)> real(realpath(path.c_str(), nullptr), std::free);
  return real == nullptr ? path : real.get();
}

}  // namespace

FileKind kind_of_file(const std::string& path) {
  if (const auto kind = kind_by_name(path)) return *kind;
  return kind_by_contents(text_in(read_whole_file(path)));
}

Tensor read_tensor(const std::string& path, const ReadOptions& options) {
  const Bytes bytes = read_whole_file(path);
  const std::optional<FileKind> named = kind_by_name(path);
  const FileKind kind = named ? *named : kind_by_contents(text_in(bytes));
  try {
    if (kind == FileKind::kRaw) return parse_raw_file(bytes, options);
    if (kind == FileKind::kDumpText) return parse_dump_text(text_in(bytes), options.desc);
    Tensor tensor = parse_npy(text_in(bytes), options.dtype);
    // A saved device buffer has no type of its own.
    if (tensor.dtype == DType::kUint8 && tensor.shape.size() == 1 &&
        options.dtype.value_or(DType::kUint8) != DType::kUint8) {
      return parse_raw_file(tensor.bytes, options);
    }
    return tensor;
  } catch (const BadInput& error) {
    throw BadInput(fmt::format("{}: {}", path, error.what()));
  }
}

void write_tensor(const std::string& path, const TensorView& tensor) {
  if (kind_by_name(path) == FileKind::kNpy) {
    const std::string header = npy_header(tensor);
    write_file(path, std::as_bytes(std::span(header)), tensor.bytes);
  } else if (is_four_bit(tensor.dtype)) {
    write_file(path, to_raw(tensor).span());
  } else {
    write_file(path, tensor.bytes);
  }
}

void write_file(const std::string& path, std::span<const std::byte> head,
                std::span<const std::byte> rest) {
  int error = 0;
  if (struct stat status{}; stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode)) {
    // A pipe or a device must stay what it is.
    error = write_parts(path, 0, head, rest);
  } else {
    static std::atomic<uint64_t> drafts = 0;
    const std::string target = without_links(path);
    const std::string draft = fmt::format("{}.{}-{}.part", target, getpid(), drafts++);
    error = write_parts(draft, O_CREAT | O_EXCL, head, rest);
    if (error == 0 && std::rename(draft.c_str(), target.c_str()) != 0) error = errno;
    if (error != 0) unlink(draft.c_str());
  }
  if (error != 0) throw file_failure("write", path, std::strerror(error));
}

}  // namespace ascsim::tensor
