// Building messages, and the error that refuses input before time starts.
#pragma once

#include <cstdint>
#include <sstream>
#include <stdexcept>
#include <string>

namespace farside {

template <class... Parts>
std::string concat(const Parts&... parts) {
  std::ostringstream out;
  (out << ... << parts);  // NOLINT(*-array-to-pointer-decay)
  return out.str();
}

inline std::string hex(std::uint64_t value) { return concat("0x", std::hex, value); }

// The message names the input, the cause and the fix.
class InputError : public std::runtime_error {
 public:
  template <class... Parts>
  explicit InputError(const std::string& first, const Parts&... rest)
      : std::runtime_error(concat(first, rest...)) {}
};

}  // namespace farside
