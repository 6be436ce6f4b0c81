#include "api/debug/format.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <string_view>

namespace ascsim {
namespace {

using ArgumentType = PrintArgument::Type;

constexpr int64_t kMaxFieldWidth = 4096;

template <typename Value>
std::string c_format(const std::string& specification, Value value) {
  const int length = std::snprintf(nullptr, 0, specification.c_str(), value);
  std::string text(std::max(length, 0), '\0');
  std::snprintf(text.data(), text.size() + 1, specification.c_str(), value);
  return text;
}

class Formatter {
 public:
  explicit Formatter(const PrintArguments& text) : text_(text), at_(text.format) {}

  Formatted run() {
    while (*at_ != '\0') {
      if (*at_ == '%' && at_[1] != '%') {
        convert();
        continue;
      }
      result_.text += *at_;
      at_ += *at_ == '%' ? 2 : 1;
    }
    if (used_ < text_.count)
      complain(fmt::format("was given {} arguments, and its format uses {}", text_.count, used_));
    return std::move(result_);
  }

 private:
  void complain(std::string problem) {
    if (result_.problem.empty()) result_.problem = std::move(problem);
  }

  const PrintArgument* next_argument() {
    if (used_ < text_.count) return &text_.arguments[used_++];
    complain(fmt::format("was given {} arguments, and its format needs more", text_.count));
    return nullptr;
  }

  std::string_view take(const char* characters) {
    const std::string_view taken(at_, std::strspn(at_, characters));
    at_ += taken.size();
    return taken;
  }

  // A width or a precision.
  int64_t take_number() {
    int64_t number = 0;
    if (*at_ == '*') {
      ++at_;
      if (const PrintArgument* argument = next_argument())
        number = static_cast<int64_t>(argument->integer);
      return std::clamp(number, -kMaxFieldWidth, kMaxFieldWidth);
    }
    for (const char digit : take("0123456789"))
      number = std::min(number * 10 + (digit - '0'), kMaxFieldWidth);
    return number;
  }

  void convert() {
    const char* start = at_++;
    std::string specification = "%" + std::string(take("-+ #0"));
    if (const int64_t width = take_number(); width != 0) specification += std::to_string(width);
    if (*at_ == '.') {
      ++at_;
      if (const int64_t digits = take_number(); digits >= 0)
        specification += "." + std::to_string(digits);
    }
    take("hlLjzt");
    const char letter = *at_;
    if (letter != '\0') ++at_;
    const bool known = letter != '\0' && std::strchr("diuxXocfFeEgGaAsp", letter) != nullptr;
    if (!known) complain(fmt::format("does not know the format {}", std::string(start, at_)));
    const PrintArgument* argument = known ? next_argument() : nullptr;
    result_.text +=
        argument != nullptr ? render(specification, letter, *argument) : std::string(start, at_);
  }

  std::string render(const std::string& specification, char letter, const PrintArgument& argument) {
    const bool floating = argument.type == ArgumentType::kFloating;
    const bool wants_floating = std::strchr("fFeEgGaA", letter) != nullptr;
    if (floating != wants_floating || (letter == 's' && argument.type != ArgumentType::kString)) {
      complain(fmt::format("argument {} does not fit %{}, so the chip prints something else", used_,
                           letter));
      if (floating) return c_format("%f", argument.floating);
      if (argument.type == ArgumentType::kSigned)
        return std::to_string(static_cast<int64_t>(argument.integer));
      return std::to_string(argument.integer);
    }
    if (floating) return c_format(specification + letter, argument.floating);
    if (letter == 's') {
      const auto* string = static_cast<const char*>(argument.pointer);
      return c_format(specification + letter, string != nullptr ? string : "(null)");
    }
    if (letter == 'p') return c_format(specification + letter, argument.pointer);
    if (letter == 'c') return c_format(specification + letter, static_cast<int>(argument.integer));
    return c_format(specification + "ll" + letter,
                    static_cast<unsigned long long>(argument.integer));
  }

  const PrintArguments& text_;
  const char* at_;
  size_t used_ = 0;
  Formatted result_;
};

}  // namespace

Formatted format_arguments(const PrintArguments& text) {
  if (text.format == nullptr) return {"", "was given no format"};
  return Formatter(text).run();
}

}  // namespace ascsim
