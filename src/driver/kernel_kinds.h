// Decides which cores a kernel starts, from the calls that its compiled code can reach.
#pragma once

#include "ascsim/abi/kernel_entry.h"
#include "driver/command_line.h"
#include "driver/object_file.h"

namespace ascsim::driver {

struct KernelEvidence {
  bool has_cube_work = false;
  bool has_vector_work = false;
  bool has_copies = false;  // which either kind of core can make
  std::vector<KernelMark> marks;
};

bool is_kernel_record(const ObjectFile::Symbol& symbol);
// Takes the mangled name of something that a kernel can reach.
void note_reachable_call(std::string_view symbol, KernelEvidence& evidence);
// `symbol` is the mangled name of the record.
void decide_kind(std::string_view symbol, const KernelEvidence& evidence,
                 const std::vector<KindOverride>& overrides, KernelRecord& record);

// Completes every record in `object`. `cube_object` is the same file compiled for cube cores, or
// null if there is one compilation.
void complete_kernel_records(ObjectFile& object, ObjectFile* cube_object,
                             const std::vector<KindOverride>& overrides);

}  // namespace ascsim::driver
