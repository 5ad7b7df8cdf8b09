// The bytes of an RV64 executable, with every read checked. Methods throw InputError.
#pragma once

#include <elf.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <span>
#include <vector>

#include "components/base/text.h"
#include "components/base/units.h"

namespace farside {

class ElfFile {
 public:
  static constexpr Bytes largest = Bytes{2} << 30;

  explicit ElfFile(const std::string& path) : path_(path) {
    std::error_code error;
    const Bytes size = std::filesystem::file_size(path, error);
    if (error)
      refuse("cannot be read (" + error.message() +
             "); give the path of an executable built with `farside cc`");
    if (size > largest) refuse("is larger than the limit of 2GiB");
    std::ifstream in(path, std::ios::binary);
    bytes_.resize(size);
    if (!in.read(reinterpret_cast<char*>(bytes_.data()), static_cast<std::streamsize>(size))) {
      refuse(concat("cannot be read (", std::strerror(errno), "); check its permissions"));
    }
    check_header();
  }

  ElfFile(std::string name, std::span<const std::byte> bytes)
      : path_(std::move(name)), bytes_(bytes.begin(), bytes.end()) {
    check_header();
  }

  [[noreturn]] void refuse(const std::string& why) const {
    throw InputError("program '", path_, "' ", why);
  }

  std::span<const std::byte> all() const { return bytes_; }

  std::span<const std::byte> range(std::uint64_t offset, Bytes size) const {
    if (offset > bytes_.size() || size > bytes_.size() - offset) {
      refuse(concat("is truncated: it has ", bytes_.size(), " bytes but refers to ", size,
                    " at offset ", offset, "; copy or build it again"));
    }
    return all().subspan(offset, size);
  }

  template <class Record>
  std::vector<Record> table(std::uint64_t offset, std::uint64_t count) const {
    const std::span<const std::byte> source = range(offset, count * sizeof(Record));
    std::vector<Record> records(count);
    std::ranges::copy(source, reinterpret_cast<std::byte*>(records.data()));
    return records;
  }

  // Empty if the section is absent or compressed.
  std::span<const std::byte> section(std::string_view name) const {
    const auto sections = table<Elf64_Shdr>(header.e_shoff, header.e_shnum);
    if (header.e_shstrndx >= sections.size()) return {};
    const auto bytes =
        range(sections[header.e_shstrndx].sh_offset, sections[header.e_shstrndx].sh_size);
    const std::string_view names(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    for (const Elf64_Shdr& one : sections) {
      if (one.sh_name >= names.size() || (one.sh_flags & SHF_COMPRESSED) != 0) continue;
      const std::string_view rest = names.substr(one.sh_name, name.size() + 1);
      if (rest.substr(0, rest.find('\0')) == name) return range(one.sh_offset, one.sh_size);
    }
    return {};
  }

  Elf64_Ehdr header{};

 private:
  void check_header() {
    const std::string rebuild = "; build it with `farside cc`";
    if (bytes_.size() < SELFMAG || std::memcmp(bytes_.data(), ELFMAG, SELFMAG) != 0) {
      refuse("is not an ELF executable" + rebuild);
    }
    header = table<Elf64_Ehdr>(0, 1).front();
    if (header.e_machine != EM_RISCV || header.e_ident[EI_DATA] != ELFDATA2LSB) {
      refuse(concat("is not a RISC-V program (its ELF machine is ", header.e_machine,
                    header.e_machine == EM_X86_64 ? ", x86-64)" : ")", rebuild));
    }
    if (header.e_ident[EI_CLASS] != ELFCLASS64) refuse("is for 32-bit RISC-V, not RV64" + rebuild);
    if (header.e_type != ET_EXEC && header.e_type != ET_DYN) {
      refuse("is an object file, not an executable; link it with `farside cc`");
    }
  }

  std::string path_;
  std::vector<std::byte> bytes_;
};

}  // namespace farside
