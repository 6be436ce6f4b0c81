// A relocatable 64-bit ELF file, read into memory so that it can be searched and patched.
#pragma once

#include <elf.h>

#include <cstring>
#include <span>

#include "driver/system.h"

namespace ascsim::driver {

class ObjectFile {
 public:
  struct Symbol {
    std::string_view name;
    uint32_t section;  // 0 if it is not in one
    uint64_t offset_bytes;
    uint8_t type;     // STT_FUNC and so on
    uint8_t binding;  // STB_LOCAL and so on
  };

  explicit ObjectFile(fs::path file);
  ObjectFile(const ObjectFile&) = delete;
  ObjectFile& operator=(const ObjectFile&) = delete;
  void save() const { write_file(file_, bytes_); }

  const std::vector<Symbol>& symbols() const { return symbols_; }

  // The initial value of a variable.
  template <typename T>
  T variable(const Symbol& symbol) {
    T value;
    std::memcpy(&value, contents(symbol, sizeof(T)), sizeof(T));
    return value;
  }
  template <typename T>
  void set_variable(const Symbol& symbol, const T& value) {
    std::memcpy(contents(symbol, sizeof(T)), &value, sizeof(T));
  }
  // The relocation that fills the pointer at `offset_bytes` in a variable.
  Elf64_Rela& pointer_in(const Symbol& symbol, uint64_t offset_bytes);

  // The symbols in or named by every section that the symbol's section can reach. With a section
  // for each function, these are the functions that it can call and the variables that they use.
  std::vector<const Symbol*> reachable_from(const Symbol& symbol) const;

 private:
  template <typename T>
  std::span<T> table(uint64_t offset_bytes, uint64_t size_bytes);
  char* contents(const Symbol& symbol, size_t size_bytes);
  void read_symbols(const Elf64_Shdr& section, std::span<const uint32_t> extended_indices);

  fs::path file_;
  std::string bytes_;
  std::span<Elf64_Shdr> sections_;
  std::vector<std::span<Elf64_Rela>> relocations_;  // by the section that they apply to
  std::vector<Symbol> symbols_;
};

}  // namespace ascsim::driver
