#include "check/oracle/oracle.h"

#include <algorithm>

namespace ascsim::test::oracle {
namespace {

bool meet(const Words& a, const Words& b) {
  return a.space == b.space &&
         std::max(a.first, b.first) < std::min(a.first + a.count, b.first + b.count);
}

bool same_flag(const Step& set, const Step& wait) {
  return set.kind == Step::kSet && set.pipe == wait.other && set.other == wait.pipe &&
         set.id == wait.id;
}

// The set that step `wait` consumes: the nth wait on a flag takes its nth set.
size_t matching_set(const Stream& stream, size_t wait) {
  const Step& ours = stream[wait];
  auto earlier = std::count_if(stream.begin(), stream.begin() + wait, [&](const Step& step) {
    return step.kind == Step::kWait && step.pipe == ours.pipe && step.other == ours.other &&
           step.id == ours.id;
  });
  size_t set = 0;
  while (!same_flag(stream.at(set), ours) || earlier-- > 0) ++set;
  return set;
}

}  // namespace

std::vector<int32_t> initial_words(Space space) {
  std::minstd_rand random(space + 1);
  std::vector<int32_t> words(kWords);
  for (int32_t& word : words) word = static_cast<int32_t>(random() % 100'000'000);
  return words;
}

Graph::Graph(const Stream& stream) : stream_(stream), successors_(2 * stream.size()) {
  const auto edge = [this](size_t from, size_t to) { successors_[from].push_back(to); };
  for (size_t b = 0; b < stream.size(); ++b) {
    const Step& later = stream[b];
    edge(start(b), finish(b));
    if (later.kind == Step::kWait) edge(finish(matching_set(stream, b)), finish(b));
    for (size_t a = 0; a < b; ++a) {
      const Step& earlier = stream[a];
      const bool holds_its_pipe = earlier.kind == Step::kWait || earlier.kind == Step::kBarrier;
      if (earlier.pipe == kEveryPipe || later.pipe == kEveryPipe ||
          (earlier.pipe == kScalar && holds_its_pipe)) {
        edge(finish(a), start(b));
      } else if (earlier.pipe == later.pipe) {
        // Scalar loads and stores keep their order, but only a flag or barrier waits for them.
        if (later.pipe == kScalar && later.kind == Step::kWait && !holds_its_pipe) continue;
        edge(start(a), start(b));
        if (holds_its_pipe) edge(finish(a), start(b));
        if (later.pipe == kScalar && earlier.kind == Step::kMove && later.kind == Step::kMove)
          edge(finish(a), start(b));
        if (later.kind == Step::kSet || later.kind == Step::kBarrier) edge(finish(a), finish(b));
      }
    }
  }
}

bool Graph::must_precede(size_t a, size_t b) const {
  std::vector<bool> seen(successors_.size());
  for (std::vector<size_t> left{a}; !left.empty();) {
    const size_t event = left.back();
    left.pop_back();
    for (const size_t next : successors_[event]) {
      if (!seen[next]) left.push_back(next);
      seen[next] = true;
    }
  }
  return seen[b];
}

bool Graph::is_fully_ordered() const {
  for (size_t b = 0; b < stream_.size(); ++b) {
    for (size_t a = 0; a < b; ++a) {
      const Step& x = stream_[a];
      const Step& y = stream_[b];
      const bool conflict = meet(x.to, y.to) || meet(x.to, y.from) || meet(x.from, y.to);
      if (conflict && !must_precede(finish(a), start(b)) && !must_precede(finish(b), start(a)))
        return false;
    }
  }
  return true;
}

Outcome Graph::run(std::mt19937& random) const {
  std::vector<int> waiting_for(successors_.size());
  for (const auto& successors : successors_) {
    for (const size_t next : successors) ++waiting_for[next];
  }
  // Fixed random priorities let one event fall far behind, which uniform choices rarely do.
  std::vector<std::pair<uint32_t, size_t>> ready;
  for (size_t event = 0; event < waiting_for.size(); ++event) {
    if (waiting_for[event] == 0) ready.emplace_back(random(), event);
  }
  std::vector<int32_t> memory[] = {initial_words(kUb), initial_words(kGm)};
  std::vector<std::vector<int32_t>> values(stream_.size());
  while (!ready.empty()) {
    const auto chosen = std::max_element(ready.begin(), ready.end());
    const size_t event = chosen->second;
    ready.erase(chosen);
    const Step& step = stream_[event / 2];
    std::vector<int32_t>& held = values[event / 2];
    if (event == start(event / 2)) {
      held.assign(std::max(step.from.count, step.to.count), step.addend);
      for (int i = 0; i < step.from.count; ++i)
        held[i] += memory[step.from.space][step.from.first + i];
    } else {
      std::copy_n(held.begin(), step.to.count, memory[step.to.space].begin() + step.to.first);
    }
    for (const size_t next : successors_[event]) {
      if (--waiting_for[next] == 0) ready.emplace_back(random(), next);
    }
  }
  Outcome outcome = memory[kGm];
  for (size_t i = 0; i < stream_.size(); ++i) {
    if (stream_[i].from.count != 0 && stream_[i].to.count == 0) outcome.push_back(values[i][0]);
  }
  return outcome;
}

}  // namespace ascsim::test::oracle
