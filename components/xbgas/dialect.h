#pragma once

#include "components/base/params.h"
#include "isa/xbgas.h"

namespace farside {

// Throws InputError if `farside cc` assembled any of the configured program in another dialect,
// whose words would run silently as different instructions.
isa::xbgas::Dialect checked_against_program(isa::xbgas::Dialect dialect, const Config& config);

struct DialectChoice : Params {
  isa::xbgas::Dialect value = checked_against_program(
      choice<isa::xbgas::Dialect>(
          "xbgas.dialect", {isa::xbgas::dialect_names.begin(), isa::xbgas::dialect_names.end()},
          "The xBGAS encodings; legacy is the paper's, and goes with `farside cc -mxbgas=legacy`"),
      config());
};

}  // namespace farside
