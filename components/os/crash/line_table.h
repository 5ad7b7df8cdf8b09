// Source lines, from the .debug_line section of DWARF 2 to 5. A unit that is damaged or uses an
// unknown form is left out.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "components/base/units.h"

namespace farside {

struct DebugSections {
  std::span<const std::byte> line, line_strings, strings;
};

class LineTable {
 public:
  struct Row {
    Address address;
    std::uint32_t file;
    std::uint32_t line;  // 0 for none.
    bool ends = false;   // It is the first address past a run of rows.
  };

  LineTable() = default;
  explicit LineTable(const DebugSections& sections);

  // Such as "sort.c:12", or empty. For code inlined from another file, it adds the last line before
  // it in the file of the function that begins at `function`.
  std::string describe(Address address, Address function) const;

 private:
  class Unit;

  const Row* find(Address address) const;

  std::vector<std::string> files_;
  std::vector<Row> rows_;  // By address.
};

}  // namespace farside
