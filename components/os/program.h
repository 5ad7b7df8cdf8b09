// A checked static RISC-V Linux executable. It never changes, so nodes share one copy.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "components/base/core.h"
#include "components/base/sv39.h"
#include "isa/extensions.h"

namespace farside {

class ElfFile;

class Program final : public SharedCode {
 public:
  // The pages of one loadable segment. Those past `contents` are zero.
  struct Segment {
    Address begin, end;
    sv39::Entry permissions;
    std::vector<std::byte> contents;  // Whole pages.
  };

  // Throws InputError with the cause and the fix. Safe to call from several threads.
  static std::shared_ptr<const Program> load(const std::string& path);
  // A position-independent file is loaded at `base`. Every segment must end by `limit`.
  Program(const ElfFile& file, Address base, Address limit);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  std::uint32_t function_at(Address address) const override;
  Address function_start(std::uint32_t function) const override;
  // Empty if the program has no symbol there.
  std::string function_name(Address address) const;

  std::string sha256;
  Address bias = 0;  // Added to every address in the file.
  Address entry = 0;
  Address header_table = 0;
  std::uint64_t header_count = 0;
  isa::BuiltFor built_for;
  bool has_executable_stack = false;
  std::vector<Segment> segments;  // In order, and never sharing a page.

 private:
  struct Function {
    Address start;
    Bytes size;
    std::string_view name;
  };

  void read_segments(const ElfFile& file, Address limit);
  void read_symbols(const ElfFile& file);

  std::string names_;
  std::vector<Function> functions_;  // By address, with the vDSO's last.
};

}  // namespace farside
