// A model of one vector core that shares no code with the checker. It builds the graph of what must
// happen before what, straight from the manual's rules, and runs a stream in any order that the
// graph allows.
#pragma once

#include <cstdint>
#include <random>
#include <vector>

namespace ascsim::test::oracle {

enum Pipe : uint8_t { kScalar, kVector, kLoad, kStore, kEveryPipe };
enum Space : uint8_t { kUb, kGm };

inline constexpr int kWords = 48;  // in each space
inline constexpr int kWordsPerBlock = 8;

struct Words {
  Space space = kUb;
  int first = 0;
  int count = 0;
};

struct Step {
  enum Kind : uint8_t { kMove, kSet, kWait, kBarrier } kind;
  Pipe pipe;
  Pipe other = kScalar;  // the far end of a flag
  int id = 0;
  // A move adds `addend` to what it reads. With no source it stores that; with no target it
  // reports.
  Words to = {}, from = {};
  int32_t addend = 0;
};

using Stream = std::vector<Step>;

// What a program can see afterwards: GM, then every value that the scalar pipe read.
using Outcome = std::vector<int32_t>;

std::vector<int32_t> initial_words(Space space);

class Graph {
 public:
  explicit Graph(const Stream& stream);

  bool is_fully_ordered() const;
  Outcome run(std::mt19937& random) const;

 private:
  // Each step is two events: it starts, and reads; it finishes, and writes.
  static size_t start(size_t step) { return 2 * step; }
  static size_t finish(size_t step) { return 2 * step + 1; }
  bool must_precede(size_t a, size_t b) const;

  Stream stream_;
  std::vector<std::vector<size_t>> successors_;
};

}  // namespace ascsim::test::oracle
