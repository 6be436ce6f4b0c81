// The map of errors as a PNG file.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "tensor/compare/compare.h"

#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_WRITE_NO_STDIO
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb/stb_easy_font.h>
#include <stb/stb_image_write.h>
#pragma GCC diagnostic pop

namespace ascsim::tensor {
namespace {

using Colour = std::array<uint8_t, 3>;
constexpr Colour kPaperColour = {255, 255, 255};
constexpr Colour kInkColour = {40, 40, 40};
constexpr Colour kRightColour = {222, 228, 234};
constexpr Colour kFewWrongColour = {250, 175, 80};
constexpr Colour kAllWrongColour = {190, 25, 35};
constexpr Colour kNotFiniteColour = {70, 40, 160};

struct Canvas {
  static constexpr int kWidth = 900;
  static constexpr int kHeight = 660;
  static constexpr int kTextScale = 2;
  std::vector<Colour> pixels = std::vector<Colour>(kWidth * kHeight, kPaperColour);

  void fill(int left, int top, int right, int bottom, Colour colour) {
    for (int y = std::max(top, 0); y < std::min(bottom, kHeight); ++y) {
      for (int x = std::max(left, 0); x < std::min(right, kWidth); ++x) {
        pixels[y * kWidth + x] = colour;
      }
    }
  }

  static int width_of(std::string text) { return stb_easy_font_width(text.data()) * kTextScale; }

  void write(int left, int top, std::string text) {
    struct Corner {
      float x, y, z;
      uint32_t colour;
    };
    std::vector<Corner> corners(64 * text.size());
    const int strokes = stb_easy_font_print(0, 0, text.data(), nullptr, corners.data(),
                                            static_cast<int>(corners.size() * sizeof(Corner)));
    const auto scaled = [](float place) { return static_cast<int>(place) * kTextScale; };
    for (int i = 0; i < strokes; ++i) {
      const Corner& from = corners[4 * i];
      const Corner& to = corners[4 * i + 2];
      fill(left + scaled(from.x), top + scaled(from.y), left + scaled(to.x), top + scaled(to.y),
           kInkColour);
    }
  }
};

Colour cell_colour(const ErrorMap::Cell& cell) {
  if (cell.count == 0) return kPaperColour;
  if (cell.wrong == 0) return kRightColour;
  if (2 * uint64_t{cell.not_finite} > cell.wrong) return kNotFiniteColour;
  const double share = static_cast<double>(cell.wrong) / cell.count;
  Colour colour{};
  for (size_t i = 0; i < colour.size(); ++i) {
    colour[i] = static_cast<uint8_t>(kFewWrongColour[i] * (1 - share) + kAllWrongColour[i] * share);
  }
  return colour;
}

void draw_map(Canvas& canvas, const ErrorMap& map) {
  constexpr int kLeft = 110;
  constexpr int kTop = 90;
  constexpr int kAcross = 768;
  constexpr int kDown = 512;
  const auto width = static_cast<int>(map.width);
  const auto height = static_cast<int>(map.cells.size() / map.width);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      canvas.fill(kLeft + x * kAcross / width, kTop + y * kDown / height,
                  kLeft + (x + 1) * kAcross / width, kTop + (y + 1) * kDown / height,
                  cell_colour(map.cells[y * width + x]));
    }
  }
  for (int quarter = 0; quarter < 4; ++quarter) {
    const int x = kLeft + width * quarter / 4 * kAcross / width;
    canvas.fill(x, kTop - 24, x + 2, kTop, kInkColour);
    canvas.write(x + 6, kTop - 22, std::to_string(width * quarter / 4 * map.cell_columns));
    const int y = kTop + height * quarter / 4 * kDown / height;
    const std::string row = std::to_string(height * quarter / 4 * map.cell_rows);
    canvas.fill(kLeft - 8, y, kLeft, y + 2, kInkColour);
    canvas.write(kLeft - 12 - Canvas::width_of(row), y, row);
  }
  int left = kLeft;
  for (const auto& [colour, meaning] :
       {std::pair(kRightColour, "right"), std::pair(kFewWrongColour, "a few wrong"),
        std::pair(kAllWrongColour, "all wrong"), std::pair(kNotFiniteColour, "NaN or infinite")}) {
    canvas.fill(left, kTop + kDown + 20, left + 20, kTop + kDown + 40, colour);
    canvas.write(left + 28, kTop + kDown + 22, meaning);
    left += Canvas::width_of(meaning) + 60;
  }
  canvas.write(kLeft, 38, fmt::format("{} rows of {} elements", map.rows, map.columns));
}

}  // namespace

std::vector<std::byte> comparison_png(const Comparison& comparison) {
  Canvas canvas;
  std::string title = comparison.match ? "Match" : "Mismatch";
  if (comparison.cause != Cause::kNone) title += fmt::format(" ({})", cause_name(comparison.cause));
  title += count_of(comparison.got_shape) != count_of(comparison.expected_shape)
               ? ": the sizes differ"
               : fmt::format(": {} of {} elements out of tolerance", comparison.mismatches,
                             comparison.count);
  canvas.write(110, 12, title);
  if (!comparison.map.cells.empty()) draw_map(canvas, comparison.map);

  std::vector<std::byte> png;
  const auto append = [](void* context, void* data, int size_bytes) {
    const auto* bytes = static_cast<const std::byte*>(data);
    auto& file = *static_cast<std::vector<std::byte>*>(context);
    file.insert(file.end(), bytes, bytes + size_bytes);
  };
  if (stbi_write_png_to_func(append, &png, Canvas::kWidth, Canvas::kHeight, sizeof(Colour),
                             canvas.pixels.data(), 0) == 0) {
    throw std::bad_alloc();
  }
  return png;
}

}  // namespace ascsim::tensor
