#include "components/core/code_cache.h"

#include <map>
#include <optional>
#include <span>

#include "components/base/tracer.h"
#include "components/core/scoreboard.h"

namespace farside {
namespace {

using isa::Kind;

// Stands in for an instruction that the core lacks. Its trap reports the bits that it is given.
constexpr std::uint32_t illegal_word = 0xffffffff;

std::optional<std::uint32_t> read_instruction(Address pc, AddressSpace& space) {
  std::uint32_t bits = 0;
  const auto bytes = std::as_writable_bytes(std::span(&bits, 1));
  if (!space.read(pc, bytes.first(2), Access::execute)) return std::nullopt;
  if (!isa::is_compressed(bits) && !space.read(pc, bytes, Access::execute)) return std::nullopt;
  return bits;
}

// Works out the block's timing once, for the common case in which nothing misses.
void schedule(Block& block) {
  const std::span<Op> ops(block.ops.data(), block.ops.size() - (is_special(block.exit) ? 1 : 0));
  Scoreboard board;
  block.cycles =
      static_cast<std::uint32_t>(time_hits(ops, 0, board, block.tally, [](Op& op, Cycle cycle) {
        op.issue = static_cast<std::uint16_t>(cycle);
      }));
  block.first = ops.data();
  block.last = ops.data() + ops.size();
  for (const Op& op : ops) {
    block.uses |= op.uses;
    if (op.issue + op.latency > block.cycles) block.carried.push_back(&op);
  }
}

// Makes a block with a long stall too long for any batch. It then runs op by op, which shows the
// stall to the tracer.
void expose_stalls(Block& block) {
  if (block.tally.execute_stalls + block.tally.load_use_stalls >= Tracer::shortest_stall)
    block.cycles = ~std::uint32_t{0};
}

}  // namespace

std::shared_ptr<CodeCache> CodeCache::shared(const Recipe& recipe) {
  static thread_local std::map<Recipe, std::weak_ptr<CodeCache>> caches;
  std::erase_if(caches, [](const auto& entry) { return entry.second.expired(); });
  std::shared_ptr<CodeCache> cache = caches[recipe].lock();
  if (!cache) caches[recipe] = cache = std::make_shared<CodeCache>(recipe);
  return cache;
}

const Block* CodeCache::find_slowly(Address pc, AddressSpace& space, const isa::Hart& hart) {
  auto found = blocks_.find(pc);
  if (found == blocks_.end()) {
    Block block = decode(pc, space, hart);
    if (block.ops.empty()) return nullptr;
    schedule(block);
    if (recipe_.traced) expose_stalls(block);
    found = blocks_.emplace(pc, std::move(block)).first;
  }
  return recent_[pc / 2 % recent_.size()] = &found->second;
}

Block CodeCache::decode(Address pc, AddressSpace& space, const isa::Hart& hart) const {
  Block block{
      .pc = pc, .end = pc, .function = recipe_.code->function_at(pc), .next = {&absent, &absent}};
  const Address line_end = align_down(pc, recipe_.line) + recipe_.line;
  while (block.end < line_end && !ends_block(block.exit)) {
    const std::optional<std::uint32_t> bits = read_instruction(block.end, space);
    if (!bits) break;
    const bool present = isa::includes(recipe_.extensions, isa::needed_by(*bits, recipe_.dialect));
    const std::uint32_t word = present ? *bits : illegal_word;
    const isa::Decoded decoded = isa::decode(word, recipe_.dialect);
    Op& op = block.ops.emplace_back(op_for(decoded, word, hart));
    op.bits = *bits;
    if (recipe_.writes_await_commit && is_overwritten_next(op, block.end, space)) ++op.latency;
    block.end += decoded.length;
    block.exit = decoded.kind;
    block.exit_length = decoded.length;
    block.backward = decoded.offset < 0;
    block.xbgas = decoded.xbgas;
  }
  return block;
}

// An op commits a cycle after its result is ready. That delays the next write to its register only
// if the write is also the next use, so the cycle can count as the op's own latency. The search
// stops at a jump, and at the end of the page, beyond which there may be no code yet.
bool CodeCache::is_overwritten_next(const Op& op, Address pc, AddressSpace& space) const {
  if (op.destination == 0 || ends_block(op.kind)) return false;
  Address next = pc + op.length;
  for (unsigned ahead = 0; ahead < op.latency && page_of(next + 2) == page_of(pc); ++ahead) {
    const std::optional<std::uint32_t> bits = read_instruction(next, space);
    if (!bits) break;
    const isa::Decoded later = isa::decode(*bits, recipe_.dialect);
    if (later.destination == op.destination) return true;
    if ((later.sources >> op.destination & 1) != 0 || ends_block(later.kind)) break;
    next += later.length;
  }
  return false;
}

Op CodeCache::op_for(const isa::Decoded& decoded, std::uint32_t bits, const isa::Hart& hart) const {
  const Kind kind = decoded.kind;
  const Cycle latency = kind == Kind::multiply          ? recipe_.multiply
                        : kind == Kind::divide          ? recipe_.divide
                        : kind == Kind::floating        ? recipe_.floating
                        : kind == Kind::floating_divide ? recipe_.floating_divide
                        : kind == Kind::load            ? recipe_.load
                                                        : 1;
  std::uint64_t uses = decoded.sources;
  if (decoded.destination != 0) uses |= std::uint64_t{1} << decoded.destination;
  if (kind == Kind::divide || kind == Kind::floating_divide) uses |= 1U << divider;
  if (kind == Kind::vector) uses = ~std::uint64_t{0};  // It leaves once all before it are done.
  return {
      .execute = decoded.xbgas != nullptr ? decoded.xbgas->semantics() : hart.semantics(bits),
      .uses = uses,
      .bits = bits,
      .offset = decoded.offset,
      .issue = 0,
      .latency = static_cast<std::uint16_t>(latency),
      .base = decoded.base,
      .destination = decoded.destination,
      .size = decoded.size,
      .reading = static_cast<std::uint8_t>(kind == Kind::load ? 1 : 0),
      .length = decoded.length,
      .kind = kind,
  };
}

}  // namespace farside
