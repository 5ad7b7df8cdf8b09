#include "components/os/crash/line_table.h"

#include <algorithm>

#include "components/base/text.h"

namespace farside {
namespace {

struct Unreadable {};

class Reader {
 public:
  explicit Reader(std::span<const std::byte> bytes) : bytes_(bytes) {}

  bool done() const { return bytes_.empty(); }

  Reader take(Bytes size) {
    if (size > bytes_.size()) throw Unreadable{};
    const Reader part(bytes_.first(size));
    bytes_ = bytes_.subspan(size);
    return part;
  }

  std::uint64_t fixed(Bytes size) {
    const Reader part = take(size);
    std::uint64_t value = 0;
    for (Bytes index = size; index-- > 0;)
      value = value << 8 | std::to_integer<unsigned>(part.bytes_[index]);
    return value;
  }

  std::uint64_t leb(bool is_signed = false) {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const std::uint64_t byte = fixed(1);
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80)
        return is_signed && byte >= 0x40 ? value | ~std::uint64_t{0x7f} << shift : value;
    }
    throw Unreadable{};
  }

  std::string_view text() {
    constexpr std::size_t longest = 4096;
    const std::string_view rest(reinterpret_cast<const char*>(bytes_.data()), bytes_.size());
    const std::size_t length = rest.substr(0, longest).find('\0');
    take(length);
    take(1);
    return rest.substr(0, length);
  }

 private:
  std::span<const std::byte> bytes_;
};

}  // namespace

// One compilation unit's header and line-number program (DWARF 5, section 6.2).
class LineTable::Unit {
 public:
  Unit(LineTable& table, const DebugSections& sections, Reader in, Bytes offset_size)
      : table_(table),
        sections_(sections),
        offset_size_(offset_size),
        first_file_(table.files_.size()) {
    const std::uint64_t version = in.fixed(2);
    if (version < 2 || version > 5) throw Unreadable{};
    if (version == 5) in.take(2);
    Reader header = in.take(in.fixed(offset_size));
    step_ = header.fixed(1);
    header.take(version >= 4 ? 2 : 1);
    line_base_ = static_cast<std::int8_t>(header.fixed(1));  // NOLINT(*-signed-char-misuse)
    line_range_ = header.fixed(1);
    operands_.resize(header.fixed(1));
    if (line_range_ == 0 || operands_.empty()) throw Unreadable{};
    for (std::uint64_t& count : std::span(operands_).subspan(1)) count = header.fixed(1);
    if (version == 5) {
      read_names(header);
      for (const std::string_view name : read_names(header)) add_file(name);
    } else {
      read_old_names(header);
    }
    while (!in.done()) execute(in);
  }

 private:
  struct State {
    Address address = 0;
    std::uint64_t file = 1, line = 1;
  };

  // Without its folder, so that a report does not depend on where the program was built.
  void add_file(std::string_view path) {
    constexpr std::size_t longest_name = 255;
    table_.files_.emplace_back(path.substr(path.rfind('/') + 1, longest_name));
  }

  void read_old_names(Reader& in) {
    while (!in.text().empty()) {
    }
    add_file("");  // Files count from 1.
    for (std::string_view name = in.text(); !name.empty(); name = in.text()) {
      add_file(name);
      for (int unused = 0; unused < 3; ++unused) in.leb();
    }
  }

  std::vector<std::string_view> read_names(Reader& in) const {
    constexpr std::uint64_t path = 1;
    std::vector<std::pair<std::uint64_t, std::uint64_t>> fields(in.fixed(1));
    for (auto& [meaning, form] : fields) {
      meaning = in.leb();
      form = in.leb();
    }
    std::vector<std::string_view> names;
    for (std::uint64_t left = in.leb(); left != 0 && !fields.empty(); --left) {
      names.emplace_back();
      for (const auto& [meaning, form] : fields) {
        const std::string_view text = read_form(in, form);
        if (meaning == path) names.back() = text;
      }
    }
    return names;
  }

  // Skips a value that is not text.
  std::string_view read_form(Reader& in, std::uint64_t form) const {
    enum : std::uint8_t {
      data2 = 5,
      data4,
      data8,
      string,
      data1 = 11,
      strp = 14,
      udata,
      data16 = 30,
      line_strp
    };
    if (form == string) return in.text();
    if (form == strp || form == line_strp) {
      Reader strings(form == strp ? sections_.strings : sections_.line_strings);
      strings.take(in.fixed(offset_size_));
      return strings.text();
    }
    if (form == udata) {
      in.leb();
    } else {
      in.take(form == data1    ? 1
              : form == data2  ? 2
              : form == data4  ? 4
              : form == data8  ? 8
              : form == data16 ? 16
                               : never);
    }
    return "";
  }

  void execute(Reader& in) {
    enum : std::uint8_t {
      extended,
      copy,
      advance_pc,
      advance_line,
      set_file,
      const_add_pc = 8,
      fixed_advance_pc
    };
    const std::uint64_t opcode = in.fixed(1);
    if (opcode >= operands_.size()) {
      state_.address += step_ * ((opcode - operands_.size()) / line_range_);
      state_.line += line_base_ + (opcode - operands_.size()) % line_range_;
      return emit();
    }
    switch (opcode) {
      case extended:
        return execute_extended(in.take(in.leb()));
      case copy:
        return emit();
      case advance_pc:
        state_.address += step_ * in.leb();
        return;
      case advance_line:
        state_.line += in.leb(true);
        return;
      case set_file:
        state_.file = in.leb();
        return;
      case const_add_pc:
        state_.address += step_ * ((255 - operands_.size()) / line_range_);
        return;
      case fixed_advance_pc:
        state_.address += in.fixed(2);
        return;
      default:
        for (std::uint64_t left = operands_[opcode]; left != 0; --left) in.leb();
    }
  }

  void execute_extended(Reader in) {
    constexpr std::uint64_t end_sequence = 1, set_address = 2;
    const std::uint64_t opcode = in.fixed(1);
    if (opcode == set_address) state_.address = in.fixed(sizeof(Address));
    if (opcode != end_sequence) return;
    std::erase_if(run_, [&](const Row& row) { return row.address >= state_.address; });
    // The linker leaves the rows of a function that it dropped at address 0.
    if (!run_.empty() && run_.front().address != 0) {
      run_.push_back({state_.address, 0, 0, true});
      table_.rows_.insert(table_.rows_.end(), run_.begin(), run_.end());
    }
    run_.clear();
    state_ = {};
  }

  void emit() {
    if (state_.file >= table_.files_.size() - first_file_) throw Unreadable{};
    run_.push_back({state_.address, static_cast<std::uint32_t>(first_file_ + state_.file),
                    static_cast<std::uint32_t>(state_.line)});
  }

  LineTable& table_;
  const DebugSections& sections_;
  Bytes offset_size_;
  std::size_t first_file_;
  std::uint64_t step_ = 0, line_range_ = 0;
  std::int64_t line_base_ = 0;
  std::vector<std::uint64_t> operands_;  // How many each standard opcode has.
  State state_;
  std::vector<Row> run_;
};

LineTable::LineTable(const DebugSections& sections) {
  for (Reader in(sections.line); !in.done();) {
    bool framed = false;
    try {
      const Bytes length = in.fixed(4);
      const bool wide = length == 0xffffffff;
      const Reader unit = in.take(wide ? in.fixed(8) : length);
      framed = true;
      const Unit read(*this, sections, unit, wide ? 8 : 4);
    } catch (const Unreadable&) {
      if (!framed) break;
    }
  }
  std::ranges::stable_sort(rows_, {},
                           [](const Row& row) { return std::pair(row.address, !row.ends); });
}

const LineTable::Row* LineTable::find(Address address) const {
  const auto after = std::ranges::upper_bound(rows_, address, {}, &Row::address);
  return after == rows_.begin() || after[-1].ends ? nullptr : &after[-1];
}

std::string LineTable::describe(Address address, Address function) const {
  const Row* row = find(address);
  const auto first =
      std::ranges::lower_bound(rows_, std::pair(function, true), {},
                               [](const Row& one) { return std::pair(one.address, !one.ends); });
  if (row == nullptr || first == rows_.end() || &*first > row) return "";
  const auto place = [&](const Row* one) { return concat(files_[one->file], ":", one->line); };
  const Row* own = row;
  while (own != &*first && (own->line == 0 || files_[own->file] != files_[first->file])) --own;
  if (own == row) return place(row);
  return row->line == 0 ? "after " + place(own)
                        : concat(place(row), ", inlined after ", place(own));
}

}  // namespace farside
