#include "driver/kernel_kinds.h"

#include <fmt/core.h>

#include <algorithm>

namespace ascsim::driver {
namespace {

// The library calls that tell of work for vector cores: those that take a VectorExtent, and those
// whose names have one of these words. Waiting for another core means that there is one.
constexpr std::string_view kVectorCallWords[] = {
    "12VectorExtent", "cross_core", "sort", "gather", "scatter", "transpose", "broadcast", "brcb"};

KernelEvidence evidence_for(ObjectFile& object, const ObjectFile::Symbol& record) {
  KernelEvidence evidence;
  for (const ObjectFile::Symbol* symbol : object.reachable_from(record)) {
    if (symbol->section == 0) {
      note_reachable_call(symbol->name, evidence);
    } else if (symbol->name.starts_with("_ZN6ascsim11kernel_markI")) {
      const KernelMark mark = object.variable<KernelMark>(*symbol);
      evidence.has_vector_work |= mark.says == KernelMark::Says::kVectorWork;
      evidence.marks.push_back(mark);
    }
  }
  return evidence;
}

KernelKind inferred_kind(const KernelEvidence& evidence) {
  if (!evidence.has_cube_work) return KernelKind::kVector;
  return evidence.has_vector_work ? KernelKind::kMix1To2 : KernelKind::kCube;
}

void add_key(const KernelMark& mark, KernelRecord& record) {
  const uint64_t* end = record.keys + record.key_count;
  if (std::find<const uint64_t*>(record.keys, end, mark.tiling_key) != end) return;
  if (record.key_count == KernelRecord::kMaxKeys) {
    throw Failure(fmt::format(
        "KERNEL_TASK_TYPE gives more than {} tiling keys a type other than the kernel's default",
        KernelRecord::kMaxKeys));
  }
  record.keys[record.key_count] = mark.tiling_key;
  record.key_kinds[record.key_count++] = static_cast<uint8_t>(mark.kind);
}

}  // namespace

bool is_kernel_record(const ObjectFile::Symbol& symbol) {
  return symbol.section != 0 && symbol.type == STT_OBJECT && symbol.name.starts_with("_ZZ") &&
         symbol.name.ends_with("E13ascsim_record");
}

void note_reachable_call(std::string_view symbol, KernelEvidence& evidence) {
  if (symbol.starts_with("_ZN6ascsim3abi4cube")) {
    evidence.has_cube_work = true;
  } else if (symbol.starts_with("_ZN6ascsim3abi")) {
    evidence.has_copies |= symbol.find("copy_") != std::string_view::npos;
    evidence.has_vector_work |= std::ranges::any_of(kVectorCallWords, [symbol](auto word) {
      return symbol.find(word) != std::string_view::npos;
    });
  }
}

void decide_kind(std::string_view symbol, const KernelEvidence& evidence,
                 const std::vector<KindOverride>& overrides, KernelRecord& record) {
  std::optional<KernelKind> named;
  KernelKind kind = inferred_kind(evidence);
  for (const KindOverride& choice : overrides) {
    const std::string mangled = std::to_string(choice.kernel.size()) + choice.kernel;
    if (choice.kernel.empty()) {
      kind = choice.kind;
    } else if (symbol.find(mangled) != std::string_view::npos) {
      named = choice.kind;
    }
  }
  if (named) record.kind = static_cast<uint8_t>(*named);
  if (record.kind != KernelRecord::kUndeclared) return;

  for (const KernelMark& mark : evidence.marks) {
    if (mark.says == KernelMark::Says::kDefaultKind) kind = mark.kind;
  }
  record.kind = static_cast<uint8_t>(kind);
  for (const KernelMark& mark : evidence.marks) {
    if (mark.says == KernelMark::Says::kKindOfKey && mark.kind != kind) add_key(mark, record);
  }
}

void complete_kernel_records(ObjectFile& object, ObjectFile* cube_object,
                             const std::vector<KindOverride>& overrides) {
  for (const ObjectFile::Symbol& symbol : object.symbols()) {
    if (!is_kernel_record(symbol)) continue;
    KernelEvidence evidence = evidence_for(object, symbol);
    if (cube_object != nullptr) {
      const auto& symbols = cube_object->symbols();
      const auto twin = std::ranges::find(symbols, symbol.name, &ObjectFile::Symbol::name);
      if (twin != symbols.end()) {
        const KernelEvidence on_cube = evidence_for(*cube_object, *twin);
        // Copies with no cube work beside them were written for the vector cores.
        evidence.has_vector_work |= evidence.has_copies && !evidence.has_cube_work;
        evidence.has_cube_work = on_cube.has_cube_work;
        evidence.marks.insert(evidence.marks.end(), on_cube.marks.begin(), on_cube.marks.end());
      }
    }
    KernelRecord record = object.variable<KernelRecord>(symbol);
    decide_kind(symbol.name, evidence, overrides, record);
    object.set_variable(symbol, record);
  }
}

}  // namespace ascsim::driver
