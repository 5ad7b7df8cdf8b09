#pragma once

#include <iomanip>
#include <string>
#include <string_view>

#include "components/base/text.h"

namespace farside {

// A guest's text as a CSV field. An apostrophe goes before anything that a spreadsheet would run as
// a formula, and before an apostrophe, so a reader can always drop a leading one.
inline std::string csv_text(std::string text) {
  if (!text.empty() && std::string_view("=+-@\t\r'").find(text.front()) != std::string_view::npos)
    text.insert(0, "'");
  return text.find_first_of(",\"\r\n") == std::string::npos ? text
                                                            : concat(std::quoted(text, '"', '"'));
}

}  // namespace farside
