#include "components/os/program.h"

#include <cxxabi.h>
#include <elf.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>
#include <span>

#include "components/base/text.h"
#include "components/os/layout.h"
#include "components/os/sha256.h"

namespace farside {

// The file's bytes, with every read checked.
class Program::File {
 public:
  explicit File(const std::string& path) : path_(path) {
    constexpr Bytes largest = Bytes{2} << 30;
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

std::shared_ptr<const Program> Program::load(const std::string& path) {
  static std::mutex mutex;
  static std::map<std::string, std::weak_ptr<const Program>> loaded;
  const std::scoped_lock lock(mutex);
  std::shared_ptr<const Program> program = loaded[path].lock();
  if (!program) loaded[path] = program = std::make_shared<Program>(path);
  return program;
}

Program::Program(const std::string& path) {
  const File file(path);
  bias = file.header.e_type == ET_DYN ? layout::pie_base : 0;
  entry = bias + file.header.e_entry;
  read_segments(file);
  read_symbols(file);
  sha256 = farside::sha256(file.all());
}

void Program::read_segments(const File& file) {
  const auto headers = file.table<Elf64_Phdr>(file.header.e_phoff, file.header.e_phnum);
  header_count = headers.size();
  if (std::ranges::count(headers, PT_INTERP, &Elf64_Phdr::p_type) != 0) {
    file.refuse("is dynamically linked; link it with -static, or build it with `farside cc`");
  }
  Address previous_end = layout::lowest;
  for (const Elf64_Phdr& header : headers) {
    if (header.p_type != PT_LOAD || header.p_memsz == 0) continue;
    const std::span<const std::byte> bytes = file.range(header.p_offset, header.p_filesz);
    const Address start = bias + header.p_vaddr;
    if (start < previous_end || start >= layout::barrier ||
        header.p_memsz > layout::barrier - start || header.p_filesz > header.p_memsz) {
      file.refuse(concat("has a segment at ", hex(header.p_vaddr),
                         " that overlaps another or lies outside ", hex(layout::lowest), " to ",
                         hex(layout::barrier), "; link it as a Linux program"));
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
    segment.contents.resize(align_up(start + bytes.size(), page_size) - segment.begin);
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

void Program::read_symbols(const File& file) {
  const auto sections = file.table<Elf64_Shdr>(file.header.e_shoff, file.header.e_shnum);
  for (const Elf64_Shdr& section : sections) {
    if (section.sh_type != SHT_SYMTAB || section.sh_link >= sections.size()) continue;
    const auto strings =
        file.range(sections[section.sh_link].sh_offset, sections[section.sh_link].sh_size);
    const std::string_view names(reinterpret_cast<const char*>(strings.data()), strings.size());
    for (const Elf64_Sym& symbol :
         file.table<Elf64_Sym>(section.sh_offset, section.sh_size / sizeof(Elf64_Sym))) {
      if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_shndx == SHN_UNDEF ||
          symbol.st_name >= names.size())
        continue;
      const std::string_view name = names.substr(symbol.st_name);
      functions_.push_back(
          {bias + symbol.st_value, symbol.st_size, std::string(name.substr(0, name.find('\0')))});
    }
  }
  // Of several names for one address, the shortest is the one that programmers use.
  std::ranges::sort(functions_, {}, [](const Function& function) {
    return std::tuple(function.start, function.name.size(), std::string_view(function.name));
  });
  functions_.erase(std::ranges::unique(functions_, {}, &Function::start).begin(), functions_.end());
}

std::uint32_t Program::function_at(Address address) const {
  const auto after = std::ranges::upper_bound(functions_, address, {}, &Function::start);
  if (after == functions_.begin()) return 0;
  const Function& function = after[-1];
  const bool inside =
      function.size == 0 ? after != functions_.end() : address - function.start < function.size;
  return inside ? static_cast<std::uint32_t>(after - functions_.begin()) : 0;
}

Address Program::function_start(std::uint32_t function) const {
  return function == 0 ? 0 : functions_[function - 1].start;
}

std::string Program::function_name(Address address) const {
  const std::uint32_t function = function_at(address);
  if (function == 0) return "";
  const std::string& name = functions_[function - 1].name;
  if (!name.starts_with("_Z")) return name;
  const std::unique_ptr<char, void (*)(void*)> readable(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return readable ? readable.get() : name;
}

}  // namespace farside
