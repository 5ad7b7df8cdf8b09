#include "components/os/elf_attributes.h"

namespace farside {
namespace {

using namespace std::string_view_literals;

// Each of these takes an item from the front, and no more than is there.
std::string_view take(std::string_view& rest, std::size_t size) {
  const std::string_view item = rest.substr(0, size);
  rest.remove_prefix(item.size());
  return item;
}

std::string_view take_text(std::string_view& rest) {
  const std::string_view text = take(rest, rest.find('\0'));
  take(rest, 1);
  return text;
}

// A ULEB128 number. The tags of interest are small, so this gives only its first byte.
unsigned char take_number(std::string_view& rest) {
  const auto last = std::ranges::find_if(rest, [](unsigned char byte) { return byte < 0x80; });
  const std::string_view number = take(rest, last - rest.begin() + 1);
  return number.empty() ? 0 : number.front();
}

// What follows a length, which counts itself and the `before` bytes in front of it.
std::string_view take_part(std::string_view& rest, std::size_t before) {
  std::uint32_t length = 0;
  take(rest, sizeof length).copy(reinterpret_cast<char*>(&length), sizeof length);
  return take(rest, length - std::min<std::size_t>(length, before + sizeof length));
}

std::span<const std::byte> attributes_of(const ElfFile& file) {
  constexpr std::uint32_t segment_type = PT_LOPROC + 3;  // PT_RISCV_ATTRIBUTES.
  for (const auto& header : file.table<Elf64_Phdr>(file.header.e_phoff, file.header.e_phnum)) {
    if (header.p_type == segment_type && header.p_filesz != 0)
      return file.range(header.p_offset, header.p_filesz);
  }
  return file.section(".riscv.attributes");
}

}  // namespace

std::string arch_attribute(const ElfFile& file) try {
  constexpr unsigned char whole_file = 1, arch = 5;
  const std::span<const std::byte> bytes = attributes_of(file);
  std::string_view rest(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  if (take(rest, 1) != "A"sv) return "";
  while (!rest.empty()) {
    std::string_view vendor = take_part(rest, 0);
    if (take_text(vendor) != "riscv"sv || take_number(vendor) != whole_file) continue;
    for (std::string_view list = take_part(vendor, 1); !list.empty();) {
      const unsigned char tag = take_number(list);
      if (tag == arch) return std::string(take_text(list));
      if (tag % 2 != 0) {  // Odd tags have text, and even ones a number.
        take_text(list);
      } else {
        take_number(list);
      }
    }
  }
  return "";
} catch (const InputError&) {
  return "";
}

}  // namespace farside
