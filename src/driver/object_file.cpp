#include "driver/object_file.h"

#include <fmt/core.h>

namespace ascsim::driver {

template <typename T>
std::span<T> ObjectFile::table(uint64_t offset_bytes, uint64_t size_bytes) {
  if (offset_bytes > bytes_.size() || size_bytes > bytes_.size() - offset_bytes) {
    throw Failure(fmt::format("{} is not a whole object file", file_.string()));
  }
  return {reinterpret_cast<T*>(bytes_.data() + offset_bytes), size_bytes / sizeof(T)};
}

ObjectFile::ObjectFile(fs::path file) : file_(std::move(file)), bytes_(read_file(file_)) {
  if (!bytes_.starts_with(ELFMAG "\2")) {
    throw Failure("the compiler's output is not a 64-bit ELF object, which ascsim needs");
  }
  const Elf64_Ehdr& header = table<Elf64_Ehdr>(0, sizeof(Elf64_Ehdr))[0];
  // A count too large for the header is in the first section.
  const uint64_t count = header.e_shnum != 0
                             ? header.e_shnum
                             : table<Elf64_Shdr>(header.e_shoff, sizeof(Elf64_Shdr))[0].sh_size;
  sections_ = table<Elf64_Shdr>(header.e_shoff, count * sizeof(Elf64_Shdr));
  relocations_.resize(count);
  std::span<const uint32_t> extended_indices;
  for (const Elf64_Shdr& section : sections_) {
    if (section.sh_type == SHT_RELA) {
      relocations_.at(section.sh_info) = table<Elf64_Rela>(section.sh_offset, section.sh_size);
    } else if (section.sh_type == SHT_SYMTAB_SHNDX) {
      extended_indices = table<uint32_t>(section.sh_offset, section.sh_size);
    }
  }
  for (const Elf64_Shdr& section : sections_) {
    if (section.sh_type == SHT_SYMTAB) read_symbols(section, extended_indices);
  }
}

void ObjectFile::read_symbols(const Elf64_Shdr& section,
                              std::span<const uint32_t> extended_indices) {
  const Elf64_Shdr& strings = sections_[section.sh_link];
  const char* names = table<char>(strings.sh_offset, strings.sh_size).data();
  for (const Elf64_Sym& symbol : table<Elf64_Sym>(section.sh_offset, section.sh_size)) {
    uint32_t index = symbol.st_shndx < SHN_LORESERVE ? symbol.st_shndx : 0;
    if (symbol.st_shndx == SHN_XINDEX) index = extended_indices[symbols_.size()];
    symbols_.push_back({names + symbol.st_name, index, symbol.st_value,
                        static_cast<uint8_t>(ELF64_ST_TYPE(symbol.st_info)),
                        static_cast<uint8_t>(ELF64_ST_BIND(symbol.st_info))});
  }
}

char* ObjectFile::contents(const Symbol& symbol, size_t size_bytes) {
  const Elf64_Shdr& section = sections_[symbol.section];
  if (section.sh_type != SHT_PROGBITS) {
    throw Failure(fmt::format("the compiler gave {} no initial value", symbol.name));
  }
  return table<char>(section.sh_offset + symbol.offset_bytes, size_bytes).data();
}

Elf64_Rela& ObjectFile::pointer_in(const Symbol& symbol, uint64_t offset_bytes) {
  for (Elf64_Rela& relocation : relocations_[symbol.section]) {
    if (relocation.r_offset == symbol.offset_bytes + offset_bytes) return relocation;
  }
  throw Failure(fmt::format("the compiler gave {} no initial value", symbol.name));
}

std::vector<const ObjectFile::Symbol*> ObjectFile::reachable_from(const Symbol& symbol) const {
  std::vector<bool> reached(sections_.size());
  std::vector<bool> named(symbols_.size());
  std::vector<uint32_t> pending = {symbol.section};
  reached[symbol.section] = true;
  while (!pending.empty()) {
    const uint32_t section = pending.back();
    pending.pop_back();
    for (const Elf64_Rela& relocation : relocations_[section]) {
      const size_t index = ELF64_R_SYM(relocation.r_info);
      const uint32_t target = symbols_.at(index).section;
      named[index] = true;
      if (target == 0 || reached[target]) continue;
      reached[target] = true;
      pending.push_back(target);
    }
  }
  std::vector<const Symbol*> found;
  for (size_t i = 0; i < symbols_.size(); ++i) {
    if (named[i] || reached[symbols_[i].section]) found.push_back(&symbols_[i]);
  }
  return found;
}

}  // namespace ascsim::driver
