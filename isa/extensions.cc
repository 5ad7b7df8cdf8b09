#include "isa/extensions.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <sstream>

#include "isa/decode.h"
#include "isa/fields.h"

namespace farside::isa {
namespace {

constexpr std::string_view standard_letters = "mafdcv";
constexpr std::array<std::string_view, 5> always_present{"zicsr", "zifencei", "zicntr", "zicclsm",
                                                         "zawrs"};

// Parts of RV64GCV, and hints, which any core may ignore.
constexpr std::array<std::string_view, 9> implied{
    "i", "zmmul", "zaamo", "zalrsc", "zca", "zcd", "zihintpause", "zihintntl", "zicbop"};

std::string_view without_version(std::string_view name) {
  const auto without_digits = [](std::string_view text) {
    return text.substr(0, text.find_last_not_of("0123456789") + 1);
  };
  const std::string_view stem = without_digits(name);
  if (stem == name || !stem.ends_with('p')) return stem;
  const std::string_view major = stem.substr(0, stem.size() - 1);
  return without_digits(major) == major ? stem : without_digits(major);
}

constexpr Extensions of_format(bool is_double) { return extensions(is_double ? "fd" : "f"); }

Extensions of_csr(unsigned csr) {
  constexpr unsigned fflags = 1, fcsr = 3;
  if (is_vector_csr(csr)) return extensions("v");
  return csr >= fflags && csr <= fcsr ? extensions("f") : 0;
}

}  // namespace

Extensions needed_by(std::uint32_t bits, xbgas::Dialect dialect) {
  const Fields word{bits};
  if (is_compressed(bits)) {
    const bool moves_double = word.at(1, 0) != 1 && word.at(14, 13) == 1;  // c.fld and c.fsd.
    return extensions(moves_double ? "cfd" : "c");
  }
  if (xbgas::find(bits, dialect) != nullptr) return extensions("x");
  // clang-format off
  switch (word.opcode()) {
    case 0x33: case 0x3b: return word.funct7() == 1 ? extensions("m") : 0;
    case 0x2f: return extensions("a");
    case 0x07: case 0x27:
      return word.funct3() == 0 || word.funct3() > 4 ? extensions("v") : of_format(word.funct3() == 3);
    case 0x43: case 0x47: case 0x4b: case 0x4f: return of_format(word.at(25, 25) != 0);
    case 0x53: return of_format(word.at(25, 25) != 0 || word.funct5() == 0x08);  // fcvt.s.d.
    case 0x57: return extensions("v");
    case 0x73: return word.funct3() != 0 ? of_csr(word.csr()) : 0;
    default: return 0;
  }
  // clang-format on
}

std::optional<Extensions> parse_isa(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  if (!lower.starts_with("rv64i") && !lower.starts_with("rv64g")) return std::nullopt;
  Extensions set = lower[4] == 'g' ? extensions("mafd") : 0;
  std::istringstream parts(lower.substr(5));
  for (std::string part; std::getline(parts, part, '_');) {
    // Single letters may run straight into a longer name.
    const std::size_t letters = std::min(part.find_first_not_of(standard_letters), part.size());
    set |= extensions(part.substr(0, letters));
    const std::string name = part.substr(letters);
    if (name == "xbgas") {
      set |= extensions("x");
    } else if (!name.empty() && std::ranges::count(always_present, name) == 0) {
      return std::nullopt;
    }
  }
  if (includes(set, extensions("v"))) set |= extensions("d");
  if (includes(set, extensions("d"))) set |= extensions("f");
  return set;
}

BuiltFor parse_arch_attribute(std::string_view text) {
  BuiltFor built;
  if (!text.starts_with("rv64")) return built;
  std::istringstream parts(std::string(text.substr(4)));
  for (std::string part; std::getline(parts, part, '_');) {
    const std::string name(without_version(part));
    if (name.starts_with("zvl")) {
      std::uint64_t bits = 0;
      std::from_chars(name.data() + 3, name.data() + name.size(), bits);
      built.vector_bits = std::max(built.vector_bits, bits);
    } else if (!name.starts_with("zve") && std::ranges::count(implied, name) == 0 &&
               !parse_isa("rv64i_" + name)) {
      (built.beyond += built.beyond.empty() ? "" : ", ") += name;
    }
  }
  return built;
}

std::string isa_string(Extensions set) {
  std::string text = "rv64i";
  for (const char letter : standard_letters) {
    if (includes(set, extensions({&letter, 1}))) text += letter;
  }
  return includes(set, extensions("x")) ? text + "_xbgas" : text;
}

std::string names_of(Extensions set) {
  std::string text;
  for (const std::string_view name : {"M", "A", "F", "D", "C", "V", "xBGAS"}) {
    const auto letter = static_cast<char>(std::tolower(name.front()));
    if (includes(set, extensions({&letter, 1}))) (text += text.empty() ? "" : " and ") += name;
  }
  return text;
}

}  // namespace farside::isa
