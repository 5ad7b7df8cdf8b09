#include "isa/assembly.h"

#include <algorithm>
#include <array>

namespace farside::isa {

std::string assembly_of(std::uint32_t bits, xbgas::Dialect dialect, const Hart& hart) {
  if (const auto* ours = xbgas::find(bits, dialect)) return disassemble(*ours, bits);
  std::array<char, 96> buffer{};
  hart.disassemble(bits, buffer.data(), buffer.size());
  std::string text = buffer.data();
  const auto padding = std::ranges::unique(text, [](char a, char b) { return a == ' ' && b == a; });
  text.erase(padding.begin(), padding.end());
  return text;
}

std::string other_extensions_with(std::uint32_t bits) {
  // Those that are ratified, add instructions for user mode, and can go with RV64GCV.
  static constexpr std::array candidates{
      "Zba",   "Zbb",     "Zbc",    "Zbs",    "Zbkb",   "Zbkc",   "Zbkx",   "Zcb",      "Zcmop",
      "Zimop", "Zicond",  "Zicbom", "Zicboz", "Zabha",  "Zacas",  "Zalasr", "Zfa",      "Zfhmin",
      "Zfh",   "Zfbfmin", "Zknd",   "Zkne",   "Zknh",   "Zksed",  "Zksh",   "Zvkb",     "Zvbb",
      "Zvbc",  "Zvkg",    "Zvkned", "Zvknha", "Zvknhb", "Zvksed", "Zvksh",  "Zvfbfmin", "Zvfbfwma"};
  std::string names;
  for (const char* name : candidates) {
    if (Hart::is_added_by(name, bits)) (names += names.empty() ? "" : " or ") += name;
  }
  return names;
}

}  // namespace farside::isa
