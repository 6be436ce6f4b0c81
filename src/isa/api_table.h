// What the manual says of each API, as data: which products have it, in which dtypes, on which
// pipe. Calls are checked against these rows, and `ascsim api` prints them.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "isa/chip.h"

namespace ascsim {

inline constexpr size_t kOpLimit = 1024;

inline constexpr ProductSet kOn2201{Product::kA2, Product::kA3};
inline constexpr ProductSet kOn3510{Product::k950};
inline constexpr ProductSet kOnBothArchs = kOn2201 | kOn3510;
inline constexpr ProductSet kOn310B{Product::k310B};
inline constexpr ProductSet kOn310P{Product::k310P};
inline constexpr ProductSet kOn310PVector{Product::k310PVector};
inline constexpr ProductSet kOn910{Product::k910};
inline constexpr ProductSet kOnEveryAiCore = kOnBothArchs | kOn310B | kOn310P | kOn910;

// These products have the API for these dtypes, or for any type if `dtypes` is empty. An API with
// two type parameters takes each of `dtypes` (the source) with each of `result_dtypes`.
struct Support {
  ProductSet products;
  DTypeSet dtypes = {};
  DTypeSet result_dtypes = {};
};

// How unwritten input reaches an instruction's output.
enum class Spread : uint8_t {
  kLanewise,   // result lane i depends on lane i of each source
  kMove,       // bytes are only moved, so running the instruction on their states gives the answer
  kPerPair,    // result element j depends on the active lanes of source pair j,
  kPerBlock,   //   of source block j,
  kPerRepeat,  //   or run j of the result on those of repeat j
  kAll,        // every result byte depends on every source byte
};

// Which overlap of a destination with a source is legal.
enum class Overlap : uint8_t {
  kNone,
  kSameLanes,    // identical within a repeat, and no repeat reads what an earlier one wrote
  kAccumulates,  // also: the last source may be the destination if a repeat stride is 0
  kAny,
};

enum class RunsOn : uint8_t { kVector, kCube, kBoth };

// Several rows may share an op; their support adds up, and the first gives the other columns.
struct ApiRow {
  const char* name;          // the vendor's: "Add", "TQue::EnQue"
  const char* variant = "";  // tells rows of one name apart: "GM to UB"
  Op op{};                   // none for an API that the library need not look up
  Pipe pipe = Pipe::kV;
  RunsOn runs_on = RunsOn::kVector;
  Spread spread = Spread::kLanewise;
  Overlap overlap = Overlap::kSameLanes;
  bool implemented = true;  // false: the manual has it and ascsim refuses it by name
  std::array<Support, 6> support = {};
};

// Defining one at namespace scope adds a family's rows, under a heading for `ascsim api`.
struct ApiGroup {
  ApiGroup(const char* title, std::span<const ApiRow> rows);
  const char* title;
  std::span<const ApiRow> rows;
};

// Sorted by title.
std::vector<const ApiGroup*> api_groups();

// The rows of one op, merged for one product.
struct OpRules {
  const ApiRow* row = nullptr;
  bool available = false;
  DTypeSet dtypes;
  std::array<DTypeSet, kDTypeCount> result_dtypes;  // by source dtype
};

// Indexed by Op.
std::span<const OpRules> op_rules(Product product);
const ApiRow& row_of(Op op);

// The legal values of one parameter, by architecture.
struct Range {
  struct Limits {
    int64_t min, max;
  };
  const char* parameter;  // the vendor's name
  const char* unit;
  Limits on_2201;
  Limits on_3510 = on_2201;

  constexpr const Limits& on(Arch arch) const { return arch == Arch::k2201 ? on_2201 : on_3510; }
};

}  // namespace ascsim
