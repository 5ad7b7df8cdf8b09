#include "components/xbgas/dialect.h"

#include <filesystem>
#include <fstream>
#include <mutex>
#include <set>

#include "components/base/text.h"

namespace farside {

using isa::xbgas::Dialect;
using isa::xbgas::dialect_names;

Dialect checked_against_program(Dialect dialect, const Config& config) {
  const auto given = config.given().find("program");
  std::error_code ignored;  // The loader explains what is wrong with any other path.
  if (given == config.given().end() || !std::filesystem::is_regular_file(given->second, ignored)) {
    return dialect;
  }
  const std::string& path = given->second;

  // On SST, every node asks.
  static std::mutex mutex;
  static std::set<std::pair<std::string, Dialect>> passed;
  const std::scoped_lock lock(mutex);
  if (passed.contains({path, dialect})) return dialect;

  std::ifstream file(path, std::ios::binary);
  if (file.get() != 0x7f) return dialect;  // Not ELF.
  const std::string bytes = concat(file.rdbuf());
  for (std::size_t other = 0; other < dialect_names.size(); ++other) {
    if (static_cast<Dialect>(other) == dialect) continue;
    if (bytes.find(mark_of(static_cast<Dialect>(other)) + '\0') == std::string::npos) continue;
    const std::string_view chosen = dialect_names.at(static_cast<std::size_t>(dialect));
    throw InputError("xbgas.dialect is ", chosen, ", but ", path, " holds instructions in the ",
                     dialect_names.at(other),
                     " dialect; set xbgas.dialect=", dialect_names.at(other),
                     ", or compile all of it with `farside cc -mxbgas=", chosen, "`");
  }
  passed.emplace(path, dialect);
  return dialect;
}

}  // namespace farside
