#pragma once

#include <cstddef>
#include <span>
#include <string>

namespace farside {

// The SHA-256 digest (FIPS 180-4) in hexadecimal.
std::string sha256(std::span<const std::byte> message);

}  // namespace farside
