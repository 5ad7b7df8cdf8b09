#pragma once

#include <bit>
#include <string_view>

#include "components/base/quantity.h"
#include "components/base/text.h"
#include "components/base/units.h"

namespace farside {

// The sets of a cache whose keys start with `name`. Throws InputError unless a power of two.
inline std::uint64_t count_sets(std::string_view name, Bytes size, std::uint64_t ways, Bytes line) {
  const Bytes set_size = ways * line;
  if (size % set_size == 0 && std::has_single_bit(size / set_size)) return size / set_size;
  const auto written = [](Bytes bytes) { return format_quantity(Quantity::size, bytes); };
  const Bytes smaller = std::max<Bytes>(std::bit_floor(size / set_size), 1) * set_size;
  throw InputError(std::string(name), ".size: ", written(size), " with ", ways, " ways of ",
                   written(line), " lines gives ",
                   static_cast<double>(size) / static_cast<double>(set_size),
                   " sets; sets must be a power of two (try ", written(smaller), " or ",
                   written(2 * smaller), ")");
}

}  // namespace farside
