// Numbers with units as people type them, with SST's meaning for each unit: kB is 1000 bytes,
// KiB is 1024, and a lower-case b is a bit.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace farside {

// Base units: cycles, bytes, picoseconds, hertz and bytes a second.
enum class Quantity : std::uint8_t { count, cycles, size, time, frequency, bandwidth };

std::string_view name_of(Quantity quantity);

// Throws InputError with the cause and an example.
std::uint64_t parse_quantity(Quantity quantity, std::string_view text);

// The one spelling of a value that results use; parse_quantity reads it back exactly.
std::string format_quantity(Quantity quantity, std::uint64_t value);

}  // namespace farside
