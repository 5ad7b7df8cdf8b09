#pragma once

#include <array>
#include <charconv>
#include <cstdint>
#include <string>

namespace farside {

// For files of millions of numbers, where a stream would take most of the time.
inline void append_number(std::string& text, std::uint64_t number) {
  std::array<char, 20> digits{};
  text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
}

}  // namespace farside
