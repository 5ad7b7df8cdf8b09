#include "components/os/program.h"

#include <cxxabi.h>
#include <elf.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <span>

#include "components/base/text.h"
#include "components/os/elf_attributes.h"
#include "components/os/layout.h"
#include "components/os/sha256.h"
#include "components/os/vdso/vdso.h"

namespace farside {

namespace {

// Each use of an earlier part of a C++ name, such as S2_ or T_, can double its readable form.
bool is_safe_to_demangle(std::string_view name) {
  constexpr unsigned most_uses = 24;
  unsigned uses = 0;
  for (std::size_t at = 0; (at = name.find_first_of("ST", at)) != std::string_view::npos;) {
    at = name.find_first_not_of("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ", at);
    uses += at != std::string_view::npos && name[at] == '_' ? 1 : 0;
  }
  return uses <= most_uses;
}

}  // namespace

std::shared_ptr<const Program> Program::load(const std::string& path) {
  static std::mutex mutex;
  static std::map<std::string, std::weak_ptr<const Program>> loaded;
  const std::scoped_lock lock(mutex);
  std::shared_ptr<const Program> program = loaded[path].lock();
  if (program) return program;
  const auto fresh = std::make_shared<Program>(ElfFile(path), layout::pie_base, layout::barrier);
  std::ranges::copy(vdso().functions_, std::back_inserter(fresh->functions_));
  loaded[path] = fresh;
  return fresh;
}

Program::Program(const ElfFile& file, Address base, Address limit) {
  bias = file.header.e_type == ET_DYN ? base : 0;
  entry = bias + file.header.e_entry;
  read_segments(file, limit);
  read_symbols(file);
  built_for = isa::parse_arch_attribute(arch_attribute(file));
  sha256 = farside::sha256(file.all());
}

void Program::read_segments(const ElfFile& file, Address limit) {
  const auto headers = file.table<Elf64_Phdr>(file.header.e_phoff, file.header.e_phnum);
  header_count = headers.size();
  if (std::ranges::count(headers, PT_INTERP, &Elf64_Phdr::p_type) != 0) {
    file.refuse("is dynamically linked; link it with -static, or build it with `farside cc`");
  }
  // Segments may repeat the file's bytes, or share a page with the end of a vast empty one.
  constexpr Bytes most_padding = 16 << 20;
  Bytes room = file.all().size() + most_padding;
  Address previous_end = layout::lowest;
  for (const Elf64_Phdr& header : headers) {
    if (header.p_type == PT_GNU_STACK) has_executable_stack = (header.p_flags & PF_X) != 0;
    if (header.p_type != PT_LOAD || header.p_memsz == 0) continue;
    const std::span<const std::byte> bytes = file.range(header.p_offset, header.p_filesz);
    const Address start = bias + header.p_vaddr;
    if (start < previous_end || start >= limit || header.p_memsz > limit - start ||
        header.p_filesz > header.p_memsz) {
      file.refuse(concat("has a segment at ", hex(header.p_vaddr),
                         " that overlaps another or lies outside ", hex(layout::lowest), " to ",
                         hex(limit), "; link it as a Linux program"));
    }
    previous_end = start + header.p_memsz;
    if (file.header.e_phoff - header.p_offset < header.p_filesz) {
      header_table = start + file.header.e_phoff - header.p_offset;
    }
    // Segments that share a page become one, with the permissions of both.
    if (segments.empty() || segments.back().end <= start)
      segments.push_back({page_of(start), 0, 0, {}});
    Segment& segment = segments.back();
    segment.end = align_up(previous_end, page_size);
    segment.permissions |= ((header.p_flags & (PF_R | PF_W)) != 0 ? sv39::readable : 0) |
                           ((header.p_flags & PF_W) != 0 ? sv39::writable : 0) |
                           ((header.p_flags & PF_X) != 0 ? sv39::executable : 0);
    if (bytes.empty()) continue;
    const Bytes size = align_up(start + bytes.size(), page_size) - segment.begin;
    if (size - segment.contents.size() > room)
      file.refuse("has segments that hold far more than its file; link it as a Linux program");
    room -= size - segment.contents.size();
    segment.contents.resize(size);
    std::ranges::copy(bytes, &segment.contents[start - segment.begin]);
  }
  const bool entry_is_code = std::ranges::any_of(segments, [&](const Segment& segment) {
    return entry >= segment.begin && entry < segment.end &&
           (segment.permissions & sv39::executable) != 0;
  });
  if (!entry_is_code || entry % 2 != 0) {
    file.refuse(
        "has no code at its entry point; is it a library? Link an executable with `farside cc`");
  }
}

void Program::read_symbols(const ElfFile& file) {
  constexpr std::size_t longest_name = 4096;
  const auto sections = file.table<Elf64_Shdr>(file.header.e_shoff, file.header.e_shnum);
  const auto table = std::ranges::find(sections, SHT_SYMTAB, &Elf64_Shdr::sh_type);
  if (table == sections.end() || table->sh_link >= sections.size()) return;
  const auto strings =
      file.range(sections[table->sh_link].sh_offset, sections[table->sh_link].sh_size);
  names_.assign(reinterpret_cast<const char*>(strings.data()), strings.size());
  for (const Elf64_Sym& symbol :
       file.table<Elf64_Sym>(table->sh_offset, table->sh_size / sizeof(Elf64_Sym))) {
    if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_shndx == SHN_UNDEF ||
        symbol.st_name >= names_.size() || bias + symbol.st_value >= segments.back().end)
      continue;
    const auto name = std::string_view(names_).substr(symbol.st_name, longest_name);
    functions_.push_back({bias + symbol.st_value, symbol.st_size, name.substr(0, name.find('\0'))});
  }
  // Of several names for one address, the shortest is the one that programmers use.
  std::ranges::sort(functions_, {}, [](const Function& function) {
    return std::tuple(function.start, function.name.size(), function.name);
  });
  functions_.erase(std::ranges::unique(functions_, {}, &Function::start).begin(), functions_.end());
}

std::uint32_t Program::function_at(Address address) const {
  const auto after = std::ranges::upper_bound(functions_, address, {}, &Function::start);
  if (after == functions_.begin()) return 0;
  const Function& function = after[-1];
  const bool inside = function.size == 0 ? after != functions_.end() && after->start < layout::vdso
                                         : address - function.start < function.size;
  return inside ? static_cast<std::uint32_t>(after - functions_.begin()) : 0;
}

Address Program::function_start(std::uint32_t function) const {
  return function == 0 ? 0 : functions_[function - 1].start;
}

std::string Program::function_name(Address address) const {
  const std::uint32_t function = function_at(address);
  if (function == 0) return "";
  std::string name(functions_[function - 1].name);
  if (!name.starts_with("_Z") || !is_safe_to_demangle(name)) return name;
  const std::unique_ptr<char, void (*)(void*)> readable(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return readable ? readable.get() : name;
}

}  // namespace farside
