// What the softmax family and the normalisations share: rows are loaded as floats, reduced to one
// statistic each, combined with their statistics and stored. No value passes through the scalar
// unit, so a row of unwritten data is only a finding if the kernel goes on to use it.
#pragma once

#include "library/norm/space.h"
#include "library/support/library_call.h"

namespace ascsim::library::norm {

struct Layout {
  uint64_t rows = 0;
  uint64_t columns = 0;  // those that hold data
  uint64_t stride = 0;   // with the padding
  bool nz = false;

  uint64_t count() const { return rows * stride; }
  bool empty() const { return rows == 0 || stride == 0; }
};

// From a tensor's ShapeInfo. Empty if it has none.
Layout layout_of_shape(uint32_t shape_number, bool nz);
// The names are the vendor's, for the stride and for the columns.
void check_layout(const LibraryCall& call, const Layout& layout, DType dtype,
                  const char* stride_name, const char* columns_name);
void check_basic_block(const LibraryCall& call, const Layout& layout, uint64_t least_columns = 0);

// One value for each row in a user's tensor: side by side, or each filling a block.
struct PerRow {
  Tile tile;
  bool in_blocks = false;

  bool given() const { return tile.count != 0; }
};

PerRow per_row_operand(LibraryCall& call, const char* name, const TensorRef* tensor, DType dtype,
                       uint64_t rows, bool in_blocks = false);

// `source` itself if it holds floats, or else its values in `staging`.
Tile widened(const Tile& source, const Tile& staging);
// Element `index` of `source` as a float. `staging` has room for kGroupRows floats.
Tile widened_element(const Tile& source, uint64_t index, const Tile& staging);
// dst = src `op` values[index], for op::kAdd, kSub, kMul or kDiv. It stands for the chip's Brcb and
// a source with strides of 0.
void with_element(Op op, const Tile& dst, const Tile& src, const Tile& values, uint64_t index);
// Fills `dst` with the first element of `element`. Neither need start a block.
void move_element(const Tile& dst, const Tile& element);
// results[index] = the sum or maximum of `row`. It stands for the chip's rounds of block
// reductions, so it needs no work tensor and sets no register.
void reduce_row(Reduction how, const Tile& results, uint64_t index, const Tile& row);
// dst[0] = 1 / values[index].
void invert_element(const Tile& dst, const Tile& values, uint64_t index);
// means[index] = the sum of `row` times `scale`. Scaling first keeps the sum from overflowing.
// `work` is spoilt, and may be `row`.
void scaled_sum(const Tile& means, uint64_t index, const Tile& row, double scale, const Tile& work);
// dst = 1 / sqrt(variance + epsilon), which spoils `variance`.
void reciprocal_deviation(const Tile& dst, const Tile& variance, float epsilon);
void fill_row(const Layout& layout, const Tile& matrix, uint64_t row, float value);

// Rows first to first + count - 1.
struct RowGroup {
  uint64_t first;
  uint64_t count;
};

template <typename Visit>
void for_each_group(uint64_t rows, uint64_t group_rows, Visit&& visit) {
  for (uint64_t first = 0; first < rows; first += group_rows)
    visit(RowGroup{first, std::min(group_rows, rows - first)});
}

// Owns the temporary space of a call. Make it after the call's operands.
class Rows {
 public:
  Rows(const LibraryCall& call, const TensorRef* tmp, const RowSpace& space, const Layout& layout,
       DType dtype);

  const Layout& layout() const { return layout_; }
  Tile take_row();
  // Has no memory if the operands need no staging.
  Tile take_staging() { return staged_ ? take_row() : Tile{{}, DType::kFloat, layout_.columns}; }
  Tile take_statistics(uint64_t count = kGroupRows) { return scratch_.take(DType::kFloat, count); }
  // The first float of a block, which loading and storing statistics spoil.
  Tile spare() const { return {spare_.ref, DType::kFloat, 1}; }

  // A row as floats: in the matrix itself if it is that already, or else in `staging`.
  Tile load(const Tile& matrix, uint64_t row, const Tile& staging) const;
  // Where to compute a row, so that `store` has the least to do.
  Tile target(const Tile& matrix, uint64_t row, const Tile& staging) const;
  // The manual says only that padding is overwritten. Zeros are our choice.
  void store(const Tile& matrix, uint64_t row, const Tile& values) const;

  // Each moves `values.count` statistics. Side by side, `first_row` is a multiple of kGroupRows.
  void load(const Tile& values, const PerRow& from, uint64_t first_row) const;
  void store(const PerRow& to, uint64_t first_row, const Tile& values) const;

 private:
  bool is_plain(const Tile& matrix) const { return matrix.dtype == DType::kFloat && !layout_.nz; }

  Layout layout_;
  bool staged_;
  uint64_t row_capacity_;
  Scratch scratch_;
  Tile spare_;
};

// Owns the temporary space of a call that takes strips of columns, as wide as the space allows.
class Strips {
 public:
  Strips(const LibraryCall& call, const TensorRef* tmp, const StripSpace& space, uint64_t columns);

  Tile take_strip() { return scratch_.take(DType::kFloat, width_); }
  const Tile& statistics() const { return statistics_; }
  // Calls visit(first_column, count).
  template <typename Visit>
  void for_each(Visit&& visit) const {
    for (uint64_t first = 0; first < columns_; first += width_)
      visit(first, std::min(width_, columns_ - first));
  }

 private:
  Scratch scratch_;
  Tile statistics_;
  uint64_t columns_;
  uint64_t width_;
};

}  // namespace ascsim::library::norm
