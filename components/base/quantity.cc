#include "components/base/quantity.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <vector>

#include "components/base/text.h"

namespace farside {
namespace {

struct Suffix {
  std::string_view name;
  std::uint64_t scale;
};

struct Family {
  std::string_view name;
  std::string_view example;
  std::vector<Suffix> suffixes;  // In the order that formatting prefers.
};

constexpr std::uint64_t kilo = 1000, mega = kilo * kilo, giga = kilo * mega, tera = kilo * giga;
constexpr std::uint64_t kibi = 1024, mebi = kibi * kibi, gibi = kibi * mebi, tebi = kibi * gibi;

const Family& family_of(Quantity quantity) {
  // clang-format off
  static const std::array<Family, 6> families{{
      {"count", "64 or 1e6", {{"", 1}}},
      {"cycles", "64 or 1e6", {{"", 1}, {"cycles", 1}, {"cycle", 1}}},
      {"size", "32KiB", {{"TiB", tebi}, {"GiB", gibi}, {"MiB", mebi}, {"KiB", kibi},
                         {"TB", tera}, {"GB", giga}, {"MB", mega}, {"kB", kilo}, {"B", 1}}},
      {"time", "10ns", {{"s", tera}, {"ms", giga}, {"us", mega}, {"ns", kilo}, {"ps", 1},
                        {"\u00b5s", mega}, {"\u03bcs", mega}}},
      {"frequency", "2GHz", {{"GHz", giga}, {"MHz", mega}, {"kHz", kilo}, {"Hz", 1}}},
      {"bandwidth", "8GB/s", {{"TB/s", tera}, {"GB/s", giga}, {"MB/s", mega}, {"kB/s", kilo},
                              {"B/s", 1}, {"TiB/s", tebi}, {"GiB/s", gibi}, {"MiB/s", mebi},
                              {"KiB/s", kibi}}},
  }};
  // clang-format on
  return families.at(static_cast<std::size_t>(quantity));
}

bool same_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(
      a, b, [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); });
}

// Also of the no-break and thin spaces that come with a value copied from a paper.
std::string_view trimmed(std::string_view text) {
  constexpr std::array<std::string_view, 7> blanks{" ",      "\t",     "\r",    "\n",
                                                   "\u00a0", "\u2009", "\u202f"};
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view blank : blanks) {
      if (text.starts_with(blank)) text.remove_prefix(blank.size());
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
  }
  return text;
}

// Case is ignored, except where SST would read the unit as something else.
long double scale_of(Quantity quantity, std::string unit, std::string_view text) {
  const Family& family = family_of(quantity);
  const bool per_second = unit.ends_with("bps") || unit.ends_with("Bps");
  if (per_second) unit.replace(unit.size() - 2, 2, "/s");
  const auto found = std::ranges::find_if(
      family.suffixes, [&](const Suffix& suffix) { return same_ignoring_case(suffix.name, unit); });
  if (found == family.suffixes.end()) {
    const char* fault = unit.empty() ? "has no unit" : "is not understood";
    throw InputError("'", text, "' ", fault, "; write a ", family.name, " value such as ",
                     family.example);
  }
  for (const std::string_view misread : {"mB", "mB/s", "mHz", "Ms", "Ps"}) {
    if (unit != misread) continue;
    throw InputError(
        "'", text, "' is ambiguous, because SST reads m as milli, M as mega and P as peta; write ",
        found->name);
  }
  const auto scale = static_cast<long double>(found->scale);
  if (unit.find('b') == std::string::npos) return scale;
  // People write 16Kb and 8gb/s for bytes too.
  const bool capital = std::isupper(static_cast<unsigned char>(unit[0])) != 0;
  if (per_second || found->scale == 1 || (quantity == Quantity::bandwidth && capital))
    return scale / 8;
  throw InputError("'", text, "' is ambiguous, because b means bits and B bytes; write ",
                   found->name, " for bytes");
}

}  // namespace

std::string_view name_of(Quantity quantity) { return family_of(quantity).name; }

std::uint64_t parse_quantity(Quantity quantity, std::string_view text) {
  text = trimmed(text);
  std::string digits(text);
  std::erase(digits, '_');
  long double number = 0;  // Its 64-bit mantissa holds every count exactly.
  const char* end = digits.data() + digits.size();
  const auto [rest, error] = std::from_chars(digits.data(), end, number);
  if (error != std::errc{} || !std::isfinite(number) || number < 0) {
    throw InputError("'", text, "' does not start with a number of 0 or more; write it like ",
                     family_of(quantity).example);
  }
  const std::string_view unit = trimmed({rest, end});
  if (number == 0 && unit.empty()) return 0;
  const long double value = number * scale_of(quantity, std::string(unit), text);
  const long double whole = std::round(value);
  if (whole >= 0x1p64L) throw InputError("'", text, "' is too large");
  if (std::abs(value - whole) > 1e-6L) {
    throw InputError("'", text, "' is not a whole multiple of ", format_quantity(quantity, 1));
  }
  return static_cast<std::uint64_t>(whole);
}

std::string format_quantity(Quantity quantity, std::uint64_t value) {
  const auto& suffixes = family_of(quantity).suffixes;
  const auto suffix = std::ranges::find_if(suffixes, [&](const Suffix& candidate) {
    return value == 0 ? candidate.scale == 1 : value % candidate.scale == 0;
  });
  return std::to_string(value / suffix->scale).append(suffix->name);
}

}  // namespace farside
